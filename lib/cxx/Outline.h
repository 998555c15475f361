// Clang's AST as the outline that rewrites work on.
#ifndef CUJIT_CXX_OUTLINE_H
#define CUJIT_CXX_OUTLINE_H

#include "lib/cxx/Places.h"
#include "lib/fix/Syntax.h"

namespace clang {
class DeclaratorDecl;
} // namespace clang

namespace cujit::cxx {

/// Outlines those of the functions and globals that lie in the file \p Path,
/// with the fields of the functions' classes.
void buildOutline(fix::Outline &Tree, Places &Source, llvm::StringRef Path,
                  llvm::ArrayRef<const clang::DeclaratorDecl *> Declarations);

} // namespace cujit::cxx

#endif
