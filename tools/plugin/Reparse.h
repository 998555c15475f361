// Verifies fixes inside clang-tidy, by parsing its translation unit again.
#ifndef CUJIT_TOOLS_PLUGIN_REPARSE_H
#define CUJIT_TOOLS_PLUGIN_REPARSE_H

#include "lib/report/Finding.h"
#include "clang/AST/ASTContext.h"

namespace cujit::plugin {

clang::FileID fileAt(const clang::SourceManager &Sources, llvm::StringRef Path);
llvm::StringRef textOf(const clang::SourceManager &Sources,
                       llvm::StringRef Path);

/// Gives the findings of a parse, given the places of its errors.
using Analyser = llvm::function_ref<std::vector<Finding>(
    clang::ASTContext &, llvm::ArrayRef<clang::SourceLocation>)>;

/// Leaves those findings of the current unit a fix whose fix passes.
void verifyFixes(std::vector<Finding> &Findings,
                 const clang::SourceManager &Sources, Analyser Analyse);

} // namespace cujit::plugin

#endif
