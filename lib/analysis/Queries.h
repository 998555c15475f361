// The questions that checks ask about a path.
#ifndef CUJIT_ANALYSIS_QUERIES_H
#define CUJIT_ANALYSIS_QUERIES_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

/// `'log'` if the value was read from a variable, else \p Otherwise.
std::string nameOf(const State &S, const Value &V,
                   llvm::StringRef Otherwise = "the buffer");
/// The handle that the call was given, if it is one that the path knows.
const Handle *handleOf(const ApiCall &Call, const State &S);
/// Whether the path shows that the handle's last compile or input failed.
bool hasFailed(const Handle *H, const State &S);
/// Whether the path exists only if a destroy call itself fails.
bool needsFailedDestroy(const State &S);
/// Whether two handles are known to be different ones, and not one handle that
/// the analysis lost sight of or that a container holds twice.
bool areDistinctHandles(const State &S, Symbol A, Symbol B);
/// The call out of view on which the room at \p Pointer depends, if any.
const ir::Op *unseenCallBehind(const Value &Pointer, const Term &Room,
                               const State &S);
/// The callee's name as the source has it.
llvm::StringRef calleeOf(const ir::Op &Call);

} // namespace cujit::analysis

#endif
