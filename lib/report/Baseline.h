// A file of accepted findings, so that only new ones fail a run.
#ifndef CUJIT_REPORT_BASELINE_H
#define CUJIT_REPORT_BASELINE_H

#include "lib/report/Finding.h"
#include "lib/report/Sources.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace cujit::report {

/// Removes from \p Result the findings that the baseline at \p Path accepts,
/// and returns their number.
llvm::Expected<unsigned> applyBaseline(llvm::StringRef Path, Report &Result,
                                       Sources &Files);

/// Whether the run would have seen a finding of a check at an absolute path:
/// the check is on there, and the path is, or lies below, one that was named.
using Coverage =
    llvm::function_ref<bool(llvm::StringRef Path, llvm::StringRef Check)>;

/// Records the findings of \p Result in the baseline at \p Path, atomically,
/// and returns their number. Entries already there stay if the run did not
/// cover them or their file has an error. A file that is not a baseline is
/// refused, not overwritten.
llvm::Expected<unsigned> writeBaseline(llvm::StringRef Path,
                                       const Report &Result, Sources &Files,
                                       Coverage Covers);

} // namespace cujit::report

#endif
