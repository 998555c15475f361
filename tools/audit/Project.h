// The source tree around a file: where its headers, helpers and callers are.
#ifndef CUJIT_AUDIT_PROJECT_H
#define CUJIT_AUDIT_PROJECT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include <string>
#include <vector>

namespace cujit::audit {

/// The top of the project that holds \p Folder: its repository, or else the
/// outermost folder that has a build file or is the working folder. Only
/// without any of those do the \p Named folders count. It never leads out of
/// an archive.
std::string projectRoot(llvm::StringRef Folder,
                        llvm::ArrayRef<std::string> Named);

class Project {
public:
  /// \p Unsaved stands in for files on disk, and must outlive the project.
  Project(llvm::StringRef Root, const llvm::StringMap<std::string> &Unsaved,
          unsigned Threads);

  /// The file whose path ends in \p Name, nearest to \p From; or "".
  std::string findHeader(llvm::StringRef Name, llvm::StringRef From) const;

  /// The files in \p From's family of languages that hold \p Word as a whole
  /// word, nearest first.
  std::vector<std::string> filesNaming(llvm::StringRef Word,
                                       llvm::StringRef From, bool InPython);

  /// Makes filesNaming quick for each of \p Words, in one pass over the files.
  void search(llvm::ArrayRef<llvm::StringRef> Words, bool InPython);
  /// Changes when the files that hold \p Word are others.
  uint64_t digestOfNaming(llvm::StringRef Word, bool InPython);

  /// Stands for that family in a footprint.
  static constexpr llvm::StringRef PythonFamily = "Python";

private:
  std::vector<std::string> sortedNaming(llvm::StringRef Word, bool InPython);

  struct Family {
    std::vector<std::string> Files;
    llvm::StringMap<std::vector<std::string>> Naming;
  };

  std::string Root;
  const llvm::StringMap<std::string> &Unsaved;
  unsigned Threads;
  Family Cxx;
  Family Python;
  llvm::StringMap<std::vector<llvm::StringRef>> HeadersByName;
};

} // namespace cujit::audit

#endif
