// Finds the caches of compiled code, and what their keys leave out.
#ifndef CUJIT_ANALYSIS_CACHES_CACHES_H
#define CUJIT_ANALYSIS_CACHES_CACHES_H

#include "lib/analysis/Executor.h"

namespace cujit::analysis {

/// Sends onKeep for each cache that a call of \p Fn fills.
void findCaches(Executor &Engine, const ir::Function &Fn, const State &AtEntry);

} // namespace cujit::analysis

#endif
