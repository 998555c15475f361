#include "lib/analysis/Modules.h"
#include "lib/analysis/Provenance.h"
#include "lib/api/Modules.h"

using cujit::api::Role;

namespace cujit::analysis {

static bool isLoaded(const Handle &H) { return H.Is != Handle::Builder; }

Value moduleOfKernel(Operation &Now, const ApiCall &Call) {
  const Argument *Given = Call.argument(Role::Kernel);
  const Handle *Kernel =
      Given ? Now.Path.findHandle(Now.unbox(Given->Held).asSymbol()) : nullptr;
  return Kernel && Kernel->Within ? Value::symbol(Kernel->Within) : Value();
}

bool namesOneModule(const State &S, Symbol Id) {
  const SymbolInfo &Info = S.info(Id);
  if (Info.From == Origin::Result)
    return Info.MadeAt && Info.MadeAt->Code == ir::Opcode::Call &&
           !Info.MadeAt->has(ir::Pure);
  return llvm::is_contained({Origin::Argument, Origin::Member, Origin::Global},
                            Info.From);
}

Value loadedResult(Operation &Now, const ApiCall &Call) {
  const api::Function &Fn = *Call.Fn;
  const bool Loads = Fn.Does == api::Action::LoadImage;
  // A library's module, and a kernel's function, live and die with it.
  if (!Loads && !Fn.position(Role::KernelName)) {
    const Value Given = Now.unbox(Call.Args[1].Held);
    return Given.asSymbol() ? Value::symbol(Given.asSymbol())
                            : Now.unknown({}, Origin::Result);
  }
  SymbolInfo Info;
  Info.From = Origin::Result;
  Info.Bounds = Range::atLeast(1);
  Info.MadeAt = &Now.Op;
  Handle Made;
  Made.Id = Now.newSymbol(Info);
  Made.Is = Fn.position(Role::KernelOut) ? Handle::Kernel : Handle::Variable;
  if (Loads)
    Made.Is = Handle::Module;
  Made.Within = Call.HandleValue.asSymbol();
  Made.Lib = Fn.Lib;
  Made.CreatedAt = Call.At;
  Made.Creator = &Fn;
  Made.CreateStatus = Call.Status;
  llvm::erase_if(Now.Path.Handles,
                 [&](const Handle &Old) { return Old.Id == Made.Id; });
  Now.Path.Handles.push_back(Made);
  if (Made.Is != Handle::Variable)
    followSource(Now, Call, Made.Id);
  return Value::symbol(Made.Id);
}

/// Two lookups of one name give one kernel, so it may be that of any module.
void configureKernel(State &S) {
  for (Handle &H : S.Handles)
    H.IsConfigured = true;
}

void noteUnknownCall(State &S, llvm::StringRef Name) {
  for (Handle &H : S.Handles)
    if (H.Is == Handle::Module && api::endsContext(Name))
      H.Owned = true;
}

static bool leadsToModule(const State &S, const Value &V) {
  bool Found = false;
  if (V.isReference() || S.findHandle(V.asSymbol()))
    S.forEachReachable(V, [&](const Value &Each) {
      const Handle *H = S.findHandle(Each.asSymbol());
      Found |= H && isLoaded(*H);
    });
  return Found;
}

static bool sameHandle(const State &A, const Handle &X, const State &B) {
  const Handle *Y = B.findHandle(X.Id);
  if (!Y)
    return X.Is != Handle::Module ||
           (X.CreatedAt ? X.DestroyedAt || A.failed(X.CreateStatus)
                        : !X.DestroyedAt);
  return !X.DestroyedAt == !Y->DestroyedAt && sameProvenance(X, *Y) &&
         (X.Is != Handle::Module ||
          A.failed(X.CreateStatus) == B.failed(X.CreateStatus));
}

/// Whether \p B has the modules of \p A where \p A has them.
static bool hasModulesOf(const State &A, const State &B) {
  if (llvm::none_of(A.Handles, isLoaded))
    return true;
  for (const Handle &H : A.Handles)
    if (isLoaded(H) && !sameHandle(A, H, B))
      return false;
  for (const State::Register &R : A.Registers)
    if (const Value Theirs = readRegister(B, R.Depth, R.Number);
        Theirs.Is != Value::Unset && !(R.Held == Theirs) &&
        leadsToModule(A, R.Held))
      return false;
  return A.forEachNotableDifference(B, [&](ObjectId Id) {
    const Object *X = A.find(Id);
    const Object *Y = B.find(Id);
    for (size_t I = 0; X && Y && I < X->Items.size(); ++I)
      if ((I >= Y->Items.size() || !(X->Items[I].Held == Y->Items[I].Held)) &&
          leadsToModule(A, X->Items[I].Held))
        return false;
    return true;
  });
}

bool sameModules(const State &A, const State &B) {
  return hasModulesOf(A, B) && hasModulesOf(B, A);
}

void joinModules(State &Into, const State &Before, const State &Other,
                 bool AreSame) {
  for (const Handle &Theirs : Other.Handles)
    if (isLoaded(Theirs) && !Into.findHandle(Theirs.Id))
      Into.Handles.push_back(Theirs);
  for (Handle &Both : Into.Handles) {
    const Handle *Mine = Before.findHandle(Both.Id);
    const Handle *Theirs = Other.findHandle(Both.Id);
    if (Mine && Theirs)
      joinProvenance(Both, *Theirs);
    if (!isLoaded(Both))
      continue;
    Both.Escaped |= !AreSame;
    if (!Mine || !Theirs) {
      // Whether its load failed is known on one of the paths only.
      Both.Escaped |= Both.Is == Handle::Module;
      if (!Both.CreatedAt)
        Both.DestroyedAt = {};
      continue;
    }
    Both.Escaped |= Theirs->Escaped;
    Both.Owned |= Theirs->Owned;
    Both.IsConfigured |= Theirs->IsConfigured;
    if (!Theirs->DestroyedAt)
      Both.DestroyedAt = {};
  }
}

} // namespace cujit::analysis
