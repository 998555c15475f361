// The list of checks, and the call through which every host runs them.
#ifndef CUJIT_CHECKS_CHECKS_H
#define CUJIT_CHECKS_CHECKS_H

#include "lib/fix/Source.h"
#include "lib/ir/Unit.h"
#include "lib/ir/Workspace.h"
#include "lib/report/Finding.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"
#include <functional>

namespace cujit::checks {

struct CheckInfo {
  llvm::StringRef Name; ///< With its "cujit-" prefix.
  llvm::StringRef Summary;
};

llvm::ArrayRef<CheckInfo> all();

struct Options {
  llvm::StringSet<> Enabled;
  llvm::StringSet<> Strict;
  /// Suppressed findings are reported with that mark and get no fix. It is
  /// asked for each call, or use of a macro, that has the fault.
  std::function<bool(const Finding &, const ir::Span &Whole)> IsSuppressed;
  /// If valid, only the functions that end in it are analysed, each alone.
  ir::Span Only;
  /// Those have callers, which were not lowered and may overrule a finding.
  bool OnlyHasCallers = false;
};

/// Analyses the code once for all checks, and proposes fixes for fix::mend to
/// verify. The findings of checks that are off are marked as suppressed.
/// \p Others may be null.
Report run(const fix::Lowered &Code, const Options &Settings,
           ir::Workspace *Others);

} // namespace cujit::checks

#endif
