// Decides which names in users' code stand for API functions.
#ifndef CUJIT_API_RECOGNIZER_H
#define CUJIT_API_RECOGNIZER_H

#include "lib/api/Catalog.h"
#include "llvm/Support/Error.h"
#include <map>
#include <string>

namespace cujit::api {

/// A user's function that is declared to be an API function.
struct Wrapper {
  const Function *Target = nullptr;
  /// For each of the target's parameters, the wrapper's argument that supplies
  /// it, counted from 0. Empty when the two take the same arguments.
  std::vector<unsigned> Positions;
};

class Recognizer {
public:
  /// Parses the Wrappers option: `name=api` or `name=api(2,3)`, separated by
  /// semicolons, with argument positions counted from 1.
  static llvm::Expected<Recognizer> withWrappers(llvm::StringRef Option);

  /// Finds a wrapper by its qualified name or any tail of that name.
  const Wrapper *findWrapper(llvm::StringRef QualifiedName) const;

  bool hasWrappers() const { return !Wrappers.empty(); }

  /// A quick test of whether a file is worth parsing.
  bool isMentionedIn(llvm::StringRef Text) const;

private:
  std::map<std::string, Wrapper, std::less<>> Wrappers;
};

/// Whether that function of the system finds a library's function by name.
inline bool isLookupFunction(llvm::StringRef Name) {
  return Name == "dlsym" || Name == "GetProcAddress";
}

} // namespace cujit::api

#endif
