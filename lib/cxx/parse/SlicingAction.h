// Has Clang preprocess a whole file, and parse only a slice of it.
#ifndef CUJIT_CXX_PARSE_SLICINGACTION_H
#define CUJIT_CXX_PARSE_SLICINGACTION_H

#include "lib/cxx/parse/Parser.h"
#include "lib/cxx/slice/Slice.h"
#include "clang/Frontend/FrontendAction.h"

namespace clang {
class Parser;
} // namespace clang

namespace cujit::cxx {

class SlicingAction final : public clang::ASTFrontendAction {
public:
  /// \p File must outlive the action.
  explicit SlicingAction(const Input &File) : File(File) {}

  /// The declarations that were parsed outside system headers.
  const std::vector<clang::Decl *> &userDecls() const { return Decls; }
  const Slice &slice() const { return Kept; }
  /// Valid if the braces of the checked file do not pair.
  clang::SourceLocation unpairedBrace() const { return Unpaired; }

private:
  class Collector;

  std::unique_ptr<clang::ASTConsumer>
  CreateASTConsumer(clang::CompilerInstance &, llvm::StringRef) override;
  void ExecuteAction() override;

  const Input &File;
  Slice Kept;
  clang::SourceLocation Unpaired;
  const clang::Parser *Running = nullptr;
  std::vector<clang::Decl *> Decls;
};

} // namespace cujit::cxx

#endif
