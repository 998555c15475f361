// What a function does with the status of a call.
#ifndef CUJIT_ANALYSIS_QUERIES_STATUSES_H
#define CUJIT_ANALYSIS_QUERIES_STATUSES_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

/// Whether a failure of the call would go unseen on every path: it does not
/// raise, and its function neither reads the status nor asks for it later.
bool isStatusDropped(const ApiCall &Call);

/// The call that gave the value which is being compared with null, if any.
const ir::Op *makerOfNullTested(const Fact &Tested, PathView Here);

/// Whether the function or its file is named like a test.
bool isTestCode(const ir::Function &Fn);

} // namespace cujit::analysis

#endif
