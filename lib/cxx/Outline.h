// Clang's AST as the outlines that rewrites work on.
#ifndef CUJIT_CXX_OUTLINE_H
#define CUJIT_CXX_OUTLINE_H

#include "lib/cxx/CxxSource.h"

namespace cujit::cxx {

/// Adds those of \p Functions that lie in the file of \p Tree.
void outlineInto(fix::Outline &Tree, CxxSource &Shared,
                 llvm::ArrayRef<const clang::FunctionDecl *> Functions);

} // namespace cujit::cxx

#endif
