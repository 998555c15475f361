// Checks, and mends, many files in worker processes.
#ifndef CUJIT_AUDIT_AUDIT_H
#define CUJIT_AUDIT_AUDIT_H

#include "lib/fix/Apply.h"
#include "tools/audit/Selection.h"

namespace cujit::audit {

struct AuditOptions {
  unsigned Workers = 1;

  std::function<void(size_t Done, size_t Total)> Progress;
};

class Audit {
public:
  Audit(SharedInputs &Shared, const Selection &Files, AuditOptions Options);

  /// Checks every candidate.
  void check();
  /// Applies the fixes in memory and checks again, until none is left.
  /// Before save(), leave \p InArchives off: they are never written.
  void mend(bool InArchives = true);
  /// Writes what mend() made. A file that cannot be written is named in the
  /// report, which then describes what is on disk.
  void save();

  /// What was found in the selected files, as they stand in memory.
  Report report() const;
  const std::map<std::string, fix::EditedFile> &editedFiles() const {
    return Edited;
  }
  /// The number of findings that the edits mend.
  unsigned fixed() const;

private:
  void checkEach(llvm::ArrayRef<size_t> Jobs);
  void checkAffected(const std::set<std::string> &Changed);
  bool mendOnce(bool InArchives);

  SharedInputs &Shared;
  const Selection &Files;
  AuditOptions Options;
  std::vector<Report> Reports; ///< One for each candidate.
  std::map<std::string, fix::EditedFile> Edited;
  std::map<std::string, unsigned> FixedIn;
  /// Files that share a fix, and so are written together or not at all.
  std::set<std::string> Entangled;
  std::vector<FileError> WriteErrors;
};

} // namespace cujit::audit

#endif
