// Picks, before the parse, the functions whose bodies matter.
//
// Parsing bodies, and instantiating what they use, is most of a parse. Names
// are followed by spelling alone, which keeps more than is needed.
#ifndef CUJIT_CXX_PARSE_BODYFILTER_H
#define CUJIT_CXX_PARSE_BODYFILTER_H

#include "lib/api/Recognizer.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

namespace cujit::cxx {

/// What a file includes, and which names each of its definitions uses.
struct FileSummary {
  /// A function, macro, alias or the head of a class. Names are hashed.
  struct Definition {
    llvm::SmallVector<uint32_t, 2> Names;
    std::vector<uint32_t> Uses;
    uint32_t Class = 0; ///< The class or namespace that it names or lies in.
    bool NamesApi = false;
  };

  std::vector<std::string> Includes;
  std::vector<Definition> Definitions;
  bool NamesApi = false;
  /// Braces do not pair up, or part of a function lies in another file.
  bool IsIrregular = false;

  static FileSummary of(const std::string &Text, const api::Recognizer &Names);
};

class BodyFilter {
public:
  /// \p Summary must outlive the call to finish(). A file that \p IsChecked,
  /// or names an API, loses only functions that are known not to matter.
  void add(llvm::StringRef Path, const FileSummary &Summary, bool IsChecked);
  /// What matters is what leads to an API or to \p Wanted, and what that uses.
  void finish(llvm::ArrayRef<std::string> Wanted);

  bool needs(llvm::StringRef Name) const;
  /// Whether a function in \p Path whose \p Name is not needed can be skipped.
  /// Operators, constructors and destructors have no name.
  bool skips(llvm::StringRef Path, llvm::StringRef Name) const;

private:
  using Definition = FileSummary::Definition;
  std::vector<const Definition *>
  seeds(llvm::ArrayRef<std::string> Wanted) const;

  std::vector<std::pair<const FileSummary *, bool>> Files;
  llvm::StringMap<bool> IsCheckedFile;
  llvm::DenseSet<uint32_t> Defined;
  llvm::DenseSet<uint32_t> Needed;
};

} // namespace cujit::cxx

#endif
