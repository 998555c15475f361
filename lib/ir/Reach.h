// Which operations can run after which.
#ifndef CUJIT_IR_REACH_H
#define CUJIT_IR_REACH_H

#include "lib/ir/IR.h"

namespace cujit::ir {

/// Whether \p Wanted can run from block \p From on, exceptions aside.
bool leadsTo(const Function &Fn, BlockId From, const Op &Wanted);
/// Whether \p Later is in \p Fn and can run after \p Earlier.
bool canFollow(const Function &Fn, const Op &Earlier, const Op &Later);

} // namespace cujit::ir

#endif
