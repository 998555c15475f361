// Checks the rules of the IR that the analysis relies on.
#ifndef CUJIT_IR_VERIFY_H
#define CUJIT_IR_VERIFY_H

#include "lib/ir/Unit.h"

namespace cujit::ir {

/// One line for each broken rule, which names the function and the operation.
std::vector<std::string> verify(const Unit &Code);

} // namespace cujit::ir

#endif
