// Divides a report among those who would receive it.
#ifndef CUJIT_REPORT_AREAS_H
#define CUJIT_REPORT_AREAS_H

#include "lib/report/Output.h"
#include "lib/report/View.h"

namespace cujit::report {

/// A package, or else a repository or a top folder.
struct Area {
  const Package *Released = nullptr;
  llvm::StringRef Folder;
  /// Where its patch applies: for a top folder, in the repository around it.
  llvm::StringRef Root;
  std::vector<Group> Calls; ///< Worst first.
  unsigned Sites = 0;
  /// Its unknown sites, and its files that were not read in full.
  unsigned Undecided = 0;

  unsigned count(llvm::function_ref<bool(const Finding &)> Wanted) const;
};

class Areas {
public:
  Areas(const Report &Result, const RunInfo &Run);

  /// Worst first. Every package is among them.
  llvm::ArrayRef<Area> ranked() const { return All; }
  /// The area of any file; one that the report does not name is empty.
  Area of(llvm::StringRef Path) const;

private:
  const RunInfo &Run;
  /// The deepest folder that holds every finding and site outside packages.
  llvm::StringRef Common;
  std::vector<Area> All;
};

} // namespace cujit::report

#endif
