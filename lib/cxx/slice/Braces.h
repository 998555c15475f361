// Pairs the braces of a file that has one too many or too few, by indentation,
// so that the damage ends with the function that has it.
#ifndef CUJIT_CXX_SLICE_BRACES_H
#define CUJIT_CXX_SLICE_BRACES_H

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace cujit::cxx {

/// Looks at those of \p Tokens that are \p InFile, and adds or removes braces.
/// Returns the index of a token in each block that is in doubt.
std::vector<unsigned>
pairBraces(llvm::SmallVector<clang::Token, 0> &Tokens,
           const clang::SourceManager &Sources,
           llvm::function_ref<bool(const clang::Token &)> InFile);

} // namespace cujit::cxx

#endif
