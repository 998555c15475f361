// Picks, before the parse, the functions in a project's headers that matter.
//
// Parsing bodies, and instantiating what they use, is most of a parse. Names
// are followed by spelling alone, which keeps more than is needed.
#ifndef CUJIT_CXX_PARSE_BODYFILTER_H
#define CUJIT_CXX_PARSE_BODYFILTER_H

#include "lib/api/Recognizer.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace cujit::cxx {

/// What a file includes, and which names each of its definitions uses.
struct FileSummary {
  /// A function, macro, alias or the head of a class. Names are hashed.
  struct Definition {
    llvm::SmallVector<uint32_t, 2> Names;
    std::vector<uint32_t> Uses;
    bool NamesApi = false;
  };

  std::vector<std::string> Includes;
  std::vector<Definition> Definitions;
bool NamesApi = false;
bool IncludesInBody = false; ///< Part of a function lies in another file.

  static FileSummary of(const std::string &Text, const api::Recognizer &Names);
};

class BodyFilter {
public:
  /// All bodies are kept in a file that \p IsWhole, or that is never added.
  /// \p Summary must outlive the call to finish().
  void add(llvm::StringRef Path, const FileSummary &Summary, bool IsWhole);
  void finish();

  bool filters(llvm::StringRef Path) const { return Filtered.contains(Path); }
  bool needs(llvm::StringRef Name) const;

private:
  std::vector<std::pair<const FileSummary *, bool>> Files;
  llvm::StringSet<> Filtered;
  llvm::DenseSet<uint32_t> Needed;
};

} // namespace cujit::cxx

#endif
