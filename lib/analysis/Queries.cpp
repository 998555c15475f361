#include "lib/analysis/Queries.h"
#include "llvm/ADT/Twine.h"

using llvm::StringRef;

namespace cujit::analysis {

std::string nameOf(const State &S, const Value &V, StringRef Otherwise) {
  const StringRef Name = S.world().identity(V.Via).Name;
  // Globals are named after their file or scope.
  const StringRef Short = Name.substr(Name.rfind(':') + 1);
  return Short.empty() ? Otherwise.str() : ("'" + Short + "'").str();
}

const Handle *handleOf(const ApiCall &Call, const State &S) {
  return S.findHandle(Call.HandleValue.asSymbol());
}

bool hasFailed(const Handle *H, const State &S) {
  return H && (S.failed(H->CompileStatus) || S.failed(H->CreateStatus) ||
               llvm::any_of(H->InputStatuses,
                            [&](Symbol Status) { return S.failed(Status); }));
}

bool needsFailedDestroy(const State &S) {
  for (const Step *Each = S.Trace; Each; Each = Each->Previous)
    for (const Symbol Tested : testedSymbols(S, Each->Condition))
      if (S.info(Tested).From == Origin::Status &&
          S.info(Tested).Api->Does == api::Action::Destroy && S.failed(Tested))
        return true;
  return false;
}

bool areDistinctHandles(const State &S, Symbol A, Symbol B) {
  auto IsSolid = [&](Symbol H) {
    const bool IsParameter =
        S.info(H).From == Origin::Argument && !S.info(H).MadeAt;
    return S.info(H).From == Origin::Handle || IsParameter;
  };
  return IsSolid(A) && IsSolid(B);
}

const ir::Op *unseenCallBehind(const Value &Pointer, const Term &Room,
                               const State &S) {
  SymbolSet Causes = S.sourcesOf(Value::number(Room));
  if (const Object *Buffer = S.objectOf(Pointer))
    Causes.append({Buffer->Epoch, Pointer.asSymbol()});
  for (const Symbol Each : Causes)
    if (const ir::Op *At = S.info(Each).MadeAt;
        At && At->Code == ir::Opcode::Call && !At->Api && !At->Name.empty())
      return At;
  return nullptr;
}

StringRef calleeOf(const ir::Op &Call) {
  return StringRef(Call.Name).split('#').first.split('/').first;
}

} // namespace cujit::analysis
