// Terms, facts and states as text, for --trace and for tests.
#ifndef CUJIT_ANALYSIS_PRINT_H
#define CUJIT_ANALYSIS_PRINT_H

#include "lib/analysis/State.h"
#include "llvm/Support/raw_ostream.h"

namespace cujit::analysis {

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, Range R);
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Term &T);
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Fact &F);

/// One line for each register, object, handle, fact and symbol.
void print(llvm::raw_ostream &OS, const State &S);

} // namespace cujit::analysis

#endif
