// Turns the paths on a command line into the files that are worth parsing.
#ifndef CUJIT_AUDIT_SELECTION_H
#define CUJIT_AUDIT_SELECTION_H

#include "tools/audit/Archive.h"
#include "tools/audit/Files.h"
#include "tools/audit/Packages.h"
#include "tools/audit/SharedInputs.h"
#include "tools/audit/Walk.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <mutex>

namespace cujit::audit {

struct Candidate {
  std::string Path;
  std::string Text;
};

class Selection {
public:
  Selection(SharedInputs &Shared, llvm::ArrayRef<std::string> Paths,
            const WalkOptions &Options);

  /// Whether the file was named or found, and so may be reported.
  bool holds(llvm::StringRef Path) const;
  /// Not so for a link that was found in a folder and leads out of it.
  bool mayWrite(llvm::StringRef Path) const;
  /// As holds(), but also for a file that no longer exists.
  bool wouldHold(llvm::StringRef Path) const;

  size_t size() const { return Files.size(); }
  /// Whether the settings of any file, or of a named folder, enable a check.
  bool hasChecks() const { return HasChecks; }

  /// Sets the Packages and PackageOfFile of \p Run.
  void describePackages(report::RunInfo &Run) const;

  std::vector<Candidate> Candidates; ///< Sorted by path.
  std::vector<FileError> Skipped;
  /// Named by the user or naming an API, but not source code that can be read.
  std::vector<FileError> Unsupported;
  std::vector<FileError> Errors;
  /// Those that apply to some file and have a misspelt name.
  llvm::SetVector<const tidy::Settings *> Misspelt;

private:
  void addNamed(const std::string &Path);
  void addIgnored(llvm::ArrayRef<std::string> Ignored);
  void addLinks(llvm::ArrayRef<std::string> Links);
  bool isExcluded(llvm::StringRef Path, bool IsFolder) const;
  bool admit(const tidy::Settings &Settings);
  void addScreened(const std::string &Path, llvm::StringRef Text,
                   llvm::Expected<Screening> Verdict);
  void screenFiles();
  void addFoundArchive(const std::string &Path);
  bool excludesMember(llvm::StringRef Archive, llvm::StringRef Member);
  void addArchive(const std::string &Path, std::mutex &Lock);
  void addArchives();

  SharedInputs &Shared;
  WalkOptions Options;
  std::string WorkingFolder;
  std::vector<std::string> Folders;
  std::vector<std::string> Files;
  std::vector<std::string> FoundLinks;
  std::vector<std::string> Archives;
  std::vector<std::string> Named;
  std::vector<std::string> PackageMarks;
  std::set<std::string> ReadOnly;
  mutable std::optional<llvm::DenseSet<llvm::StringRef>> Index;
  bool HasChecks = false;
};

} // namespace cujit::audit

#endif
