// Notices a binding's result tuple where one of its parts belongs.
#ifndef CUJIT_ANALYSIS_RESULTTUPLES_H
#define CUJIT_ANALYSIS_RESULTTUPLES_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

/// Among the operands of an operator or an allocation. A comparison goes on
/// with the part that was meant, so that nothing else follows from the mistake.
void noticeTupleOperands(Operation &Now);
/// The path goes on past the TypeError, to decide the retrievals after it.
void noticeTupleArguments(Operation &Now, const ApiCall &Call);

} // namespace cujit::analysis

#endif
