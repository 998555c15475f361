// What a function does with the status of a call.
#ifndef CUJIT_ANALYSIS_QUERIES_STATUSES_H
#define CUJIT_ANALYSIS_QUERIES_STATUSES_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

/// Whether a failure of the call would go unseen on every path: it does not
/// raise, and its function neither reads the status nor asks for it later.
bool isStatusDropped(const ApiCall &Call);

/// Whether the function or its file is named like a test.
bool isTestCode(const ir::Function &Fn);

} // namespace cujit::analysis

#endif
