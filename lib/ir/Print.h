// The IR as text, for --dump-ir and --trace.
#ifndef CUJIT_IR_PRINT_H
#define CUJIT_IR_PRINT_H

#include "lib/ir/Unit.h"
#include "llvm/Support/raw_ostream.h"

namespace cujit::ir {

llvm::StringRef nameOf(Storage Kind);

/// Operations and terminators take one line, which is left open. Fields that
/// have their default value are left out.
void print(llvm::raw_ostream &OS, const Function &Fn, const Op &O);
void print(llvm::raw_ostream &OS, const Function &Fn, const Terminator &End);
void print(llvm::raw_ostream &OS, const Function &Fn);
void print(llvm::raw_ostream &OS, const Unit &Code);

} // namespace cujit::ir

#endif
