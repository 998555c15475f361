// What hangs on a compile's status by control, and not by data.
#ifndef CUJIT_ANALYSIS_DEPENDENCE_H
#define CUJIT_ANALYSIS_DEPENDENCE_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

/// Makes \p Result depend on the statuses and sizes that chose the path since
/// \p Entry. A test of it that is not understood may then be a test of them.
void inheritDecisions(State &S, const Step *Entry, const Value &Result);

/// Notes that the call, which is out of view, may not return.
void doubtReturn(Operation &Now);

} // namespace cujit::analysis

#endif
