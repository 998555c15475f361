#include "lib/analysis/queries/ProgramNames.h"
#include "lib/analysis/Texts.h"
#include "lib/api/Hints.h"

namespace cujit::analysis {

FileName fileNameOf(const Value &V, PathView Here) {
  const State &S = Here.state();
  const Object *Text = S.objectOf(V);
  if (!Text)
    return {};
  auto IsArgument = [&](Symbol Each) {
    return S.info(Each).From == Origin::Argument;
  };
  const Symbol Id = textIdentity(S, V);
  const SymbolInfo &Info = S.info(Id);
  const bool IsField = Info.From == Origin::Unknown &&
                       (!Info.MadeAt || Info.MadeAt->Code == ir::Opcode::Load ||
                        Info.MadeAt->Which == ir::Builtin::Item);
  return {Id, IsArgument(Id),
          IsArgument(Id) || (IsField && llvm::any_of(Info.Sources, IsArgument)),
          Text->Temporary, Text->MadeAt};
}

bool mayIncludeWorkingFolder(const Option &Each, PathView Here) {
  llvm::StringRef Text = Each.Text;
  if (!Text.consume_front("-I") && !Text.consume_front("--include-path"))
    return false;
  return Text.ltrim("= ") == "." ||
         llvm::any_of(Each.Sources, [&](Symbol Source) {
           const ir::Op *From = Here.state().info(Source).MadeAt;
           return From && api::hints(api::Hint::WorkingFolder, From->Name);
         });
}

} // namespace cujit::analysis
