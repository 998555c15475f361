// What a launch needs to know of the syntax: the types behind `void *`, and
// where the characters of a literal were written.
#ifndef CUJIT_CXX_LAUNCHING_H
#define CUJIT_CXX_LAUNCHING_H

#include "lib/cxx/Places.h"
#include "lib/ir/Builder.h"
#include "clang/AST/Expr.h"

namespace cujit::cxx {

struct Surroundings {
  const clang::ASTContext &Context;
  Places &Source;
  ir::Span Function;
  /// Outermost first.
  llvm::ArrayRef<std::pair<ir::Span, ir::Builder::ScopeMark>> Blocks;
};

/// \p Result, marked as Typed if \p Cast makes a `void *` of it. For the
/// address of an automatic variable, the operation's NameAt is that variable's
/// block.
ir::Reg withPointee(ir::Builder &B, ir::Reg Result, const clang::CastExpr &Cast,
                    const Surroundings &Around);

/// Spans that hold the characters of \p Literal in order, one for one; none if
/// it is no string literal, cannot be CUDA source, or is not written out.
std::vector<ir::Span> spansOfCharacters(const clang::Expr &Literal,
                                        const clang::ASTContext &Context,
                                        Places &Source);

/// Emits \p Text, with those spans as the operation's ArgSpans.
ir::Reg literal(ir::Builder &B, const clang::StringLiteral &Text,
                const clang::ASTContext &Context, Places &Source);

} // namespace cujit::cxx

#endif
