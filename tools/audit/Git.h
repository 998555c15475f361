// What git knows of the files: which it tracks, and which lines have changed.
#ifndef CUJIT_AUDIT_GIT_H
#define CUJIT_AUDIT_GIT_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace cujit::audit {

/// Absolute and sorted; none if git is missing or refuses the repository.
std::vector<std::string> trackedFiles(llvm::StringRef Repository);

/// The lines of files on disk that differ from a revision.
class ChangedLines {
public:
  /// Fails unless the repository around the working folder has the revision.
  static llvm::Expected<ChangedLines> since(llvm::StringRef Revision);

  /// Every line counts in a file that the revision lacks, unless it was moved.
  bool holds(llvm::StringRef Path, unsigned Line);

private:
  using Ranges = std::vector<std::pair<unsigned, unsigned>>;
  Ranges read(llvm::StringRef Path);
  std::optional<std::string> diffOf(llvm::StringRef Path);
  std::string nameBeforeMove(llvm::StringRef Top, llvm::StringRef Name);

  std::string Commit;
  llvm::StringMap<Ranges> ByFile;
  /// The old name for each new one.
  llvm::StringMap<llvm::StringMap<std::string>> MovesByRepository;
};

} // namespace cujit::audit

#endif
