// The models of builtins about who owns storage, and when it ends.
#ifndef CUJIT_ANALYSIS_OWNERSHIP_H
#define CUJIT_ANALYSIS_OWNERSHIP_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

/// \p Depth is how many levels of a vector's strings end with it.
void endLife(Operation &Now, ObjectId Id, int Depth);
/// Ends the strings and vectors that a vector holds.
void endElements(Operation &Now, ObjectId Id);

Value destroy(Operation &Now);
Value own(Operation &Now);
Value disown(Operation &Now);
Value reach(Operation &Now);

} // namespace cujit::analysis

#endif
