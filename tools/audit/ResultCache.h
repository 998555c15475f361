// Keeps each file's report, with the footprint of the check that made it.
#ifndef CUJIT_AUDIT_RESULTCACHE_H
#define CUJIT_AUDIT_RESULTCACHE_H

#include "lib/files/Footprint.h"
#include "tools/audit/SharedInputs.h"

namespace cujit::audit {

/// An entry is written under another name and renamed, and carries a checksum,
/// so any number of runs may share the folder. No failure to use it is an
/// error.
class ResultCache {
public:
  explicit ResultCache(SharedInputs &Shared);

  /// For each of \p Paths, the report that a check would give now, if known.
  std::vector<std::optional<Report>> find(llvm::ArrayRef<std::string> Paths);

  /// Checks the file and keeps the report. Gives it encoded.
  std::string check(const std::string &Path);

  /// Removes the entries that were used least lately, if there are too many.
  void prune() const;

private:
  std::string entryFor(const std::string &Path) const;
  bool holds(llvm::StringRef Key, uint64_t Answer);
  uint64_t ask(llvm::StringRef Key);
  void searchAhead(llvm::ArrayRef<llvm::StringRef> Keys);

  SharedInputs &Shared;
  std::string Folder; ///< Empty if nothing is to be kept.
  std::string Context;
  llvm::StringMap<uint64_t> Answers;
};

} // namespace cujit::audit

#endif
