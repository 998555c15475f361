// Prints each step of the analysis of one function, for --trace.
#ifndef CUJIT_ANALYSIS_TRACE_H
#define CUJIT_ANALYSIS_TRACE_H

#include "lib/ir/IR.h"
#include "llvm/ADT/ArrayRef.h"

namespace cujit::analysis {

struct Activation;
class State;

/// Chooses the function by its name or key. As with LLVM's -debug-only, the
/// choice holds for the process; make it before any analysis starts.
void traceFunction(llvm::StringRef Name);

/// If \p Call is of that function, prints \p Done and the \p Paths that go on
/// from it to standard error.
void traceStep(const Activation &Call, ir::BlockId Block, const ir::Op &Done,
               llvm::ArrayRef<State> Paths);

} // namespace cujit::analysis

#endif
