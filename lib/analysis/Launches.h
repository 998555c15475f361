// Reads a launch in C or C++: its kernel, its shape and its arguments.
#ifndef CUJIT_ANALYSIS_LAUNCHES_H
#define CUJIT_ANALYSIS_LAUNCHES_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

/// The Typed builtin.
Value typed(Operation &Now);
/// Tells the observers of the launch.
void launch(Operation &Now, const ApiCall &Call);

} // namespace cujit::analysis

#endif
