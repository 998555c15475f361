// Writing a new API call in the manner of one that the file already has.
#ifndef CUJIT_FIX_CALLS_H
#define CUJIT_FIX_CALLS_H

#include "lib/fix/Editor.h"

namespace cujit::fix {

/// The callee of \p Call, changed to name \p Other of the same library.
std::optional<std::string> siblingCallee(Editor &E, const Node &Call,
                                         const api::Function &Other);

/// The macro or function round \p Call that does nothing but check its status,
/// as the text before and after an added call of \p Other.
struct Checker {
  std::string Before;
  std::string After;
  /// In Python, it gives back the call's one result.
  bool Unwraps = false;

  std::string around(const llvm::Twine &Call) const {
    return (Before + Call + After).str();
  }
};
Checker checkerOf(Editor &E, const Node &Call, const api::Function &Other);

/// The variable that receives an API call's result in that role, and how its
/// value is then written, such as `size`, `*size` or `size.value`.
struct Received {
  const Node *Variable = nullptr;
  std::string Expression;
};
std::optional<Received> receivedFrom(const Node &Call, api::Role Result);

} // namespace cujit::fix

#endif
