// Clang's AST as the outlines that rewrites work on.
#ifndef CUJIT_CXX_OUTLINE_H
#define CUJIT_CXX_OUTLINE_H

#include "lib/cxx/Places.h"
#include "lib/fix/Source.h"

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cujit::cxx {

/// Rewrites are confined to \p Functions, their classes' fields and the globals
/// that they name.
std::unique_ptr<fix::Source>
makeSource(fix::Edition Standard, const clang::ASTContext &Context,
           std::unique_ptr<Places> Source,
           std::vector<const clang::FunctionDecl *> Functions);

/// \p Syntax must come from makeSource.
const clang::SourceManager &sourceManagerOf(const fix::Source &Syntax);
Places &placesOf(fix::Source &Syntax);

} // namespace cujit::cxx

#endif
