// Tells the classes whose fields can be left out of a slice.
#ifndef CUJIT_CXX_SLICE_LAYOUT_H
#define CUJIT_CXX_SLICE_LAYOUT_H

#include "lib/cxx/slice/Pieces.h"

namespace cujit::cxx {

/// Whether no code can depend on a field of the class without naming it, as a
/// list of initialisers or a kernel's copy of its bytes would. \p Pieces hold
/// its members, whose Parent is \p Class.
bool hidesLayout(llvm::ArrayRef<clang::Token> Tokens,
                 llvm::ArrayRef<Piece> Pieces, unsigned Class,
                 bool StartsPrivate);

} // namespace cujit::cxx

#endif
