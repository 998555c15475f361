// Clang's AST to IR.
#ifndef CUJIT_CXX_FRONTEND_H
#define CUJIT_CXX_FRONTEND_H

#include "lib/api/Recognizer.h"
#include "lib/fix/Source.h"
#include "clang/Basic/SourceLocation.h"
#include <memory>
#include <string>

namespace clang {
class ASTContext;
} // namespace clang

namespace cujit::cxx {

/// How many calls away from a chosen function helpers are still lowered.
inline constexpr unsigned MaxHelperDepth = 5;
/// How many levels of callers are chosen along with a function.
inline constexpr unsigned MaxCallerDepth = 2;

/// Lowers the functions outside system headers that touch the APIs or are
/// called \p Wanted, with their callers and helpers. \p Errors are the places
/// of Clang's errors. \p Context must outlive the syntax.
fix::Lowered lower(clang::ASTContext &Context, const api::Recognizer &Names,
                   llvm::ArrayRef<clang::SourceLocation> Errors,
                   llvm::ArrayRef<std::string> Wanted = {});

} // namespace cujit::cxx

#endif
