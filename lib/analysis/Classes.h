// Questions about the class of a Python value.
#ifndef CUJIT_ANALYSIS_CLASSES_H
#define CUJIT_ANALYSIS_CLASSES_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

/// Applies IsInstance. With the flag Method, that asks whether the value may be
/// of a subclass that overrides the method Name.
Value isInstance(Operation &Now);

} // namespace cujit::analysis

#endif
