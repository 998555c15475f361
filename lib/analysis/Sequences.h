// Models of containers: making, sizing, indexing and changing them.
#ifndef CUJIT_ANALYSIS_SEQUENCES_H
#define CUJIT_ANALYSIS_SEQUENCES_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

Value allocate(Operation &X, std::optional<Term> Length);
Value gather(Operation &X, ir::Storage Kind, llvm::ArrayRef<Argument> Elements);
Value convert(Operation &X);
Value pointerInto(Operation &X, bool AtEnd);
Value retarget(Operation &X);
Value sizeOf(Operation &X, bool WithReserve);
Value resize(Operation &X, const Term &Length);
Value reserve(Operation &X);
Value push(Operation &X);
Value append(Operation &X);
Value assign(Operation &X);
Value item(Operation &X);
Value setItem(Operation &X);
Value hasItem(Operation &X);
Value slice(Operation &X);
Value joinLists(Operation &X);
/// A dictionary's keys (\p First is 0) or values (1).
Value everyOther(Operation &X, size_t First);

} // namespace cujit::analysis

#endif
