// Whether anything looks at what an operation gives.
#ifndef CUJIT_IR_RESULTS_H
#define CUJIT_IR_RESULTS_H

#include "lib/ir/IR.h"

namespace cujit::ir {

/// Whether the result of \p Made, or with \p FirstItemOnly the first item of
/// that tuple, may be read on any path. Storing it in a variable that is not
/// read before its next assignment is no read.
bool isResultRead(const Function &Fn, const Op &Made, bool FirstItemOnly);

} // namespace cujit::ir

#endif
