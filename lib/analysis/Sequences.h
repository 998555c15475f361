// Models of containers: making, sizing, indexing and changing them.
#ifndef CUJIT_ANALYSIS_SEQUENCES_H
#define CUJIT_ANALYSIS_SEQUENCES_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

Value allocate(Operation &Now, std::optional<Term> Length);
Value gather(Operation &Now, ir::Storage Kind,
             llvm::ArrayRef<Argument> Elements);
Value convert(Operation &Now);
Value pointerInto(Operation &Now, bool AtEnd);
Value retarget(Operation &Now);
Value sizeOf(Operation &Now, bool WithReserve);
Value resize(Operation &Now, const Term &Length);
Value reserve(Operation &Now);
Value push(Operation &Now);
Value append(Operation &Now);
Value assign(Operation &Now);
Value splice(Operation &Now);
Value item(Operation &Now);
Value setItem(Operation &Now);
Value hasItem(Operation &Now);
Value slice(Operation &Now);
Value joinLists(Operation &Now);
/// A dictionary's keys (\p First is 0) or values (1).
Value everyOther(Operation &Now, size_t First);

} // namespace cujit::analysis

#endif
