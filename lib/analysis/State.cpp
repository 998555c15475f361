#include "lib/analysis/State.h"
#include "lib/analysis/CompileOptions.h"
#include "llvm/ADT/DenseSet.h"

namespace cujit::analysis {

const Step *commonStep(const Step *A, const Step *B) {
  while (A && B && A != B) {
    if (A->Depth >= B->Depth)
      A = A->Previous;
    else
      B = B->Previous;
  }
  return A == B ? A : nullptr;
}

SymbolSet testedSymbols(const State &S, const Term &Condition) {
  SymbolSet Found;
  llvm::SmallVector<Term, 2> Queue{Condition};
  while (!Queue.empty()) {
    const Term Next = Queue.pop_back_val();
    for (const Term::Part &P : Next.parts()) {
      if (const auto &Test = S.info(P.first).Test)
        Queue.push_back(Test->Subject);
      else
        Found.push_back(P.first);
    }
  }
  return Found;
}

ObjectId State::idOf(const Value &V) const {
  if (const Symbol S = V.asSymbol())
    return Shared->pointee(S);
  return V.Target;
}

Object &State::edit(ObjectId Id) {
  Shared->Written.push_back(Id);
  ObjectTable::Slot &Slot = Objects.slot(Id);
  if (!Slot)
    Slot = Shared->identity(Id).Initial;
  return Slot.edit();
}

const Handle *State::findHandle(Symbol Id) const {
  auto Found =
      llvm::find_if(Handles, [&](const Handle &H) { return H.Id == Id; });
  return Found == Handles.end() ? nullptr : &*Found;
}

Handle *State::findHandle(Symbol Id) {
  return const_cast<Handle *>(std::as_const(*this).findHandle(Id));
}

bool State::succeeded(Symbol Status) const {
  return Status && Known.bounds(Term::of(Status)).High == 0;
}

bool State::failed(Symbol Status) const {
  return Status && Known.bounds(Term::of(Status)).Low > 0;
}

void State::obscure(Symbol S) {
  if (!isObscured(S))
    Obscured.push_back(S);
}

SymbolSet State::sourcesOf(const Value &V) const {
  constexpr size_t MaxSources = 24;
  SymbolSet Found;
  auto Add = [&](Symbol S) {
    if (S && Found.size() < MaxSources && !llvm::is_contained(Found, S))
      Found.push_back(S);
  };
  auto AddOwn = [&](const Value &From) {
    if (From.isNumber())
      for (const Term::Part &P : From.Amount.parts())
        Add(P.first);
    if (const Object *O = From.isReference() ? find(From.Target) : nullptr) {
      Add(O->SameAs);
      Add(O->Holds ? O->Holds->Size : NoSymbol);
      llvm::for_each(O->Sources, Add);
    }
    if (const Object *O = Objects.find(Shared->knownPointee(From.asSymbol())))
      llvm::for_each(O->Sources, Add);
  };
  AddOwn(V);
  if (const Object *O = V.isReference() ? find(V.Target) : nullptr)
    for (const Item &Element : O->Items)
      AddOwn(Element.Held);
  for (size_t Done = 0; Done < Found.size();)
    llvm::for_each(info(Found[Done++]).Sources, Add);
  return Found;
}

/// Only such a symbol is ever the handle of a module or of one of its parts.
static bool mayBeModule(const SymbolInfo &Info) {
  return llvm::is_contained(
      {Origin::Result, Origin::Argument, Origin::Member, Origin::Global},
      Info.From);
}

bool State::isTracked(const Term &T) const {
  return llvm::any_of(T.parts(), [&](const Term::Part &P) {
    const SymbolInfo &Info = info(P.first);
    return Info.From == Origin::OutputSize || Info.From == Origin::Handle ||
           Info.From == Origin::UsedLength ||
           (Info.From == Origin::Status &&
            Info.Api->Does == api::Action::Compile);
  });
}

bool State::isTracked(const Object &O) const {
  return O.Holds || O.Temporary || O.Lender ||
         (O.Callable && O.Callable->Api) ||
         (O.Length && isTracked(*O.Length)) ||
         (O.Reserved && isTracked(*O.Reserved)) ||
         classifyOption(O.Text) != OptionKind::Other;
}

bool State::forEachNotableDifference(const State &Other,
                                     ObjectTable::Visitor Visit) const {
  auto IsDull = [&](const Object &O) {
    return !O.Unterminated && !isTracked(O) &&
           llvm::all_of(O.Items, [&](const Item &Element) {
             const Value &Held = Element.Held;
             return !Held.isReference() && !isTracked(Held) &&
                    !mayBeModule(info(Held.asSymbol()));
           });
  };
  return Objects.forEachNotableDifference(Other.Objects, IsDull, Visit);
}

bool State::isTracked(const Value &V) const {
  if (V.isNumber())
    return isTracked(V.Amount);
  const Object *O = V.isReference() ? find(V.Target) : nullptr;
  if (!O)
    return false;
  return isTracked(*O) || llvm::any_of(O->Items, [&](const Item &Element) {
           const Value &Held = Element.Held;
           if (Held.isNumber())
             return isTracked(Held.Amount);
           const Object *Inner =
               Held.isReference() ? find(Held.Target) : nullptr;
           return Inner && isTracked(*Inner);
         });
}

void State::forEachReachable(
    llvm::ArrayRef<Value> From,
    llvm::function_ref<void(const Value &)> Visit) const {
  llvm::SmallVector<Value, 8> Queue(From);
  llvm::SmallDenseSet<ObjectId, 16> Seen;
  while (!Queue.empty()) {
    const Value V = Queue.pop_back_val();
    Visit(V);
    const ObjectId Id = idOf(V);
    const Object *O = find(Id);
    if (!O || !Seen.insert(Id).second)
      continue;
    for (const Item &Element : O->Items)
      Queue.push_back(Element.Held);
    for (const ObjectId Field : Shared->identity(Id).Fields)
      Queue.push_back(Value::reference(Field));
  }
}

std::optional<Term> State::roomAt(const Value &Pointer) const {
  const Object *O = objectOf(Pointer);
  if (!O)
    return std::nullopt;
  const Term Offset = Pointer.isReference() ? Pointer.Amount : Term(0);
  // Offsets count the pointer's elements, which a cast may have changed.
  if (O->ElementSize != 1 && Offset != 0)
    return std::nullopt;
  return lengthOf(idOf(Pointer)) * O->ElementSize - Offset;
}

Term State::lengthOf(ObjectId Id) const {
  const Object &O = *find(Id);
  if (O.Length)
    return *O.Length;
  SymbolInfo Info;
  Info.From = O.Epoch ? Origin::Unknown : Shared->identity(Id).From;
  Info.Bounds = Range::atLeast(0);
  if (O.Holds)
    Info.Sources.push_back(O.Holds->Size);
  return Term::of(Shared->symbol({Shared, nullptr, Id, O.Epoch}, Info));
}

bool State::mayBeRelease(int Major, int Minor) const {
  return !isObscured(World::MajorVersion) && !isObscured(World::MinorVersion) &&
         Known.allows({Fact::equal(Term::of(World::MajorVersion), Major),
                       Fact::equal(Term::of(World::MinorVersion), Minor)});
}

} // namespace cujit::analysis
