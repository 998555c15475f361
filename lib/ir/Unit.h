// One source file or translation unit, lowered to IR.
#ifndef CUJIT_IR_UNIT_H
#define CUJIT_IR_UNIT_H

#include "llvm/Support/raw_ostream.h"

namespace cujit::ir {

class Unit {
public:
  /// Lets the unit outlive its syntax tree; it then offers no fixes.
  void dropSyntax() {}
  void print(llvm::raw_ostream &) const {}
};

} // namespace cujit::ir

#endif
