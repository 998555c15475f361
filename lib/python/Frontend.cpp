#include "lib/python/Frontend.h"
#include "lib/python/Lowering.h"
#include "lib/python/Rewrites.h"

namespace cujit::python {

llvm::Expected<std::unique_ptr<ir::Unit>> lower(llvm::StringRef Path,
                                                llvm::StringRef Text,
                                                Dialect Kind,
                                                const api::Recognizer &Names) {
  llvm::Expected<std::unique_ptr<Tree>> Source = Tree::parse(Text, Kind);
  if (!Source)
    return Source.takeError();
  auto Result = std::make_unique<ir::Unit>(
      Kind == Dialect::Cython ? ir::Language::Cython : ir::Language::Python);
  Result->MainFile = Result->intern(Path);
  Result->HasSyntaxErrors = (*Source)->root().hasError();
  Module Scope(**Source, Names, *Result);
  Lowering::lowerModule(Scope);
  Result->Syntax = makeRewriter(std::move(*Source), Result->MainFile);
  return Result;
}

} // namespace cujit::python
