#include "lib/analysis/queries/Handles.h"
#include "lib/analysis/State.h"

namespace cujit::analysis {

const Handle *handleOf(const ApiCall &Call, PathView Here) {
  return Here.handle(Call.HandleValue.asSymbol());
}

Outcome compileOutcome(const Handle *H, PathView Here) {
  return H ? Here.outcomeOf(H->CompileStatus) : Outcome();
}

bool hasFailed(const Handle *H, PathView Here) {
  auto Failed = [&](Symbol Status) { return Here.state().failed(Status); };
  return H && (Failed(H->CompileStatus) || Failed(H->CreateStatus) ||
               llvm::any_of(H->InputStatuses, Failed));
}

bool mayBeSourceError(const Handle &H, PathView Here) {
  const Outcome Compile = compileOutcome(&H, Here);
  if (!Compile.Failed || (Compile.OutOfView && !H.CreatedAt))
    return false;
  for (const api::Constant &Code : api::constants())
    if (Code.Lib == H.Lib && Code.Name.contains("_ERROR_COMPILATION"))
      return Here.mayBe(H.CompileStatus, Code.Value);
  return true;
}

bool isAbandoned(const Handle &H, const Exit &Way, PathView Here) {
  return H.CreatedAt && !H.DestroyedAt && !H.Escaped && !H.Owned &&
         !Here.state().failed(H.CreateStatus) && !Way.keeps(H.Id);
}

HandleVariable variableOf(const Value &Given, PathView Here) {
  const State &S = Here.state();
  const World::Identity &Which = S.world().identity(Given.Via);
  const Object *Cell = S.find(Given.Via);
  const SymbolInfo &Held = S.info(Given.asSymbol());
  return {Given.Via ? &Which : nullptr, Which.Parent != NoObject,
          Cell && !Cell->External && !Cell->Static && !Which.Parent,
          Held.From == Origin::Uninitialised ? Held.MadeAt : nullptr};
}

} // namespace cujit::analysis
