#include "lib/analysis/Merge.h"
#include "lib/analysis/CompileOptions.h"
#include "lib/analysis/Modules.h"
#include "llvm/ADT/DenseSet.h"
#include <cassert>

namespace cujit::analysis {
namespace {

/// Decides whether two paths differ in anything that a check looks at.
class Comparison {
public:
  Comparison(const State &A, const State &B) : A(A), B(B) {}
  bool agree() const;

private:
  bool agree(const Value &X, const Value &Y) const;
  bool agree(const std::optional<Term> &X, const std::optional<Term> &Y) const;
  bool agree(const Object &X, const Object &Y) const;

  const State &A;
  const State &B;
};

/// Makes one path stand for itself and another.
class Join {
public:
  Join(State &Into, const State &Other)
      : Into(Into), Before(Into), Other(Other), Shared(Into.world()) {}
  void run(bool SameModules);

private:
  Term join(const Term &X, const Term &Y);
  Value join(const Value &X, const Value &Y);
  Value joinTexts(const Value &X, const Value &Y);
  Object join(ObjectId Id, const Object &X, const Object &Y);
  void joinExtent(Extent &Both, ObjectId Id, const Extent &Theirs);
  void joinContents(Contents &Both, const Contents &Theirs);
  void joinItems(Object &Both, const Object &X, const Object &Y);
  void joinList(Object &Both, const Object &X, const Object &Y);
  void joinHandles();
  Symbol epoch();

  State &Into;
  const State Before;
  const State &Other;
  World &Shared;
  std::vector<Facts::Binding> Bindings;
};

} // namespace

/// 0 for success, 1 for failure and 2 where either is possible.
static int outcome(const State &S, Symbol Status) {
  const Range Codes = S.Known.bounds(Term::of(Status));
  if (Codes.High == 0)
    return 0;
  return Codes.Low > 0 ? 1 : 2;
}

static bool sameKinds(const Handle &X, const Handle &Y) {
  using K = OptionKind;
  const auto Kinds = {K::LinkTimeOptimise, K::VirtualArch, K::RealArch,
                      K::DeviceDebug, K::FastCompileMax};
  return llvm::all_of(Kinds, [&](OptionKind Kind) {
    return !findOption(X.Options.get(), Kind) ==
           !findOption(Y.Options.get(), Kind);
  });
}

static bool handlesAgree(const State &A, const Handle &X, const State &B,
                         const Handle *Y) {
  if (X.Is != Handle::Builder)
    return true;
  if (!Y)
    return X.CreatedAt ? static_cast<bool>(X.DestroyedAt)
                       : !X.DestroyedAt && !X.CompiledAt;
  if (X.DestroyedAt || Y->DestroyedAt)
    return X.DestroyedAt && Y->DestroyedAt;
  if (X.CompileStatus != Y->CompileStatus || X.GrownBy != Y->GrownBy ||
      X.Escaped != Y->Escaped || X.Owned != Y->Owned ||
      outcome(A, X.CreateStatus) != outcome(B, X.CreateStatus) ||
      outcome(A, X.CompileStatus) != outcome(B, X.CompileStatus))
    return false;
  return sameKinds(X, *Y);
}

bool Comparison::agree(const Value &X, const Value &Y) const {
  return X == Y || (!A.isTracked(X) && !B.isTracked(Y));
}

bool Comparison::agree(const std::optional<Term> &X,
                       const std::optional<Term> &Y) const {
  return X == Y || (!(X && A.isTracked(*X)) && !(Y && B.isTracked(*Y)));
}

static llvm::SmallVector<Value> trackedItems(const State &S, const Object &O) {
  llvm::SmallVector<Value> Tracked;
  for (const Item &Element : O.Items)
    if (S.isTracked(Element.Held))
      Tracked.push_back(Element.Held);
  return Tracked;
}

bool Comparison::agree(const Object &X, const Object &Y) const {
  if (X.DiedAt && Y.DiedAt)
    return true;
  if (!(X.Holds == Y.Holds) ||
      (X.Holds && X.Holds->Overwrote != Y.Holds->Overwrote) ||
      X.Temporary != Y.Temporary || X.Unterminated != Y.Unterminated ||
      !agree(X.Length, Y.Length) || !agree(X.Reserved, Y.Reserved) ||
      classifyOption(X.Text) != classifyOption(Y.Text))
    return false;
  if (X.Items.size() != Y.Items.size() || X.HasOptionalItems ||
      Y.HasOptionalItems)
    return trackedItems(A, X) == trackedItems(B, Y);
  return llvm::all_of(llvm::zip(X.Items, Y.Items), [&](const auto &Pair) {
    return agree(std::get<0>(Pair).Held, std::get<1>(Pair).Held);
  });
}

static const Value *findRegister(const State &S, const State::Register &Like) {
  for (const State::Register &R : S.Registers)
    if (R.Depth == Like.Depth && R.Number == Like.Number)
      return &R.Held;
  return nullptr;
}

static bool mayLeak(const Handle &H) {
  return !H.DestroyedAt &&
         (H.Is == Handle::Builder ||
          (H.Is == Handle::Module && H.CreatedAt && !H.Escaped));
}

bool Comparison::agree() const {
  // Each way out that leaves a handle behind is judged by itself.
  if (A.LeftAt != B.LeftAt && (llvm::any_of(A.Handles, mayLeak) ||
                               llvm::any_of(B.Handles, [](const Handle &H) {
                                 return H.Is == Handle::Module && mayLeak(H);
                               })))
    return false;
  for (const Handle &H : A.Handles)
    if (!handlesAgree(A, H, B, B.findHandle(H.Id)))
      return false;
  for (const Handle &H : B.Handles)
    if (!A.findHandle(H.Id) && !handlesAgree(B, H, A, nullptr))
      return false;
  for (const State::Register &R : A.Registers)
    if (const Value *Theirs = findRegister(B, R);
        Theirs && !agree(R.Held, *Theirs))
      return false;
  return A.forEachNotableDifference(B, [&](ObjectId Id) {
    const Object *X = A.find(Id);
    const Object *Y = B.find(Id);
    return !X || !Y || agree(*X, *Y);
  });
}

static void addAll(llvm::SmallVectorImpl<Symbol> &To,
                   llvm::ArrayRef<Symbol> From) {
  for (const Symbol S : From)
    if (!llvm::is_contained(To, S))
      To.push_back(S);
}

/// What both texts start with, then a hole.
static std::string commonText(const std::string &X, const std::string &Y) {
  if (X == Y)
    return X;
  auto Differ = std::mismatch(X.begin(), X.end(), Y.begin(), Y.end()).first;
  return std::string(X.begin(), std::find(X.begin(), Differ, ir::Hole)) +
         ir::Hole;
}

/// Epochs tell apart the times of one object, so all can share a new one.
Symbol Join::epoch() {
  if (!Into.UnreadEpoch)
    Into.UnreadEpoch = Shared.freshSymbol();
  return Into.UnreadEpoch;
}

Term Join::join(const Term &X, const Term &Y) {
  if (X == Y)
    return X;
  for (const Facts::Binding &Old : Bindings)
    if (Old.Here.hasPartsOf(X) && Old.There.hasPartsOf(Y) &&
        Old.Here - X == Old.There - Y)
      return Term::of(Old.Merged) + (X - Old.Here);
  SymbolInfo Info;
  Info.From = Origin::Merged;
  for (const Term *Side : {&X, &Y})
    for (const Term::Part &P : Side->parts())
      if (Shared.info(P.first).From != Origin::Merged) {
        Info.From = Origin::Unknown;
        addAll(Info.Sources, P.first);
      }
  const Symbol Merged = Shared.freshSymbol(std::move(Info));
  Bindings.push_back({Merged, X, Y});
  return Term::of(Merged);
}

/// Two different strings become one that keeps what they have in common.
Value Join::joinTexts(const Value &X, const Value &Y) {
  const Object &First = *Before.find(X.Target);
  const Object &Second = *Other.find(Y.Target);
  Object Both;
  Both.Kind = First.Kind == Second.Kind ? First.Kind : ir::Storage::Unknown;
  Both.Text = commonText(First.Text, Second.Text);
  Both.HasUnlistedItems = true;
  Both.MadeAt = Second.DiedAt ? Second.MadeAt : First.MadeAt;
  Both.DiedAt = Second.DiedAt ? Second.DiedAt : First.DiedAt;
  Both.Sources = Before.sourcesOf(X);
  addAll(Both.Sources, Other.sourcesOf(Y));
  const ObjectId Id = Shared.freshObject();
  Into.put(Id, std::move(Both));
  return Value::reference(Id, X.Raw);
}

Value Join::join(const Value &X, const Value &Y) {
  if (X == Y) {
    Value Same = X;
    Same.Stale |= Y.Stale;
    Same.IsPointerObject |= Y.IsPointerObject;
    if (X.Expects != Y.Expects)
      Same.Expects = nullptr;
    if (!X.TypedAt || !Y.TypedAt || X.TypedAt->Name != Y.TypedAt->Name)
      Same.TypedAt = nullptr;
    Same.IsOnDevice &= Y.IsOnDevice;
    Same.WasLaunched |= Y.WasLaunched;
    return Same;
  }
  auto IsKnownText = [](const State &S, const Value &V) {
    const Object *O = V.isReference() ? S.find(V.Target) : nullptr;
    return O && !O->Text.empty() && O->Text[0] != ir::Hole;
  };
  if (IsKnownText(Before, X) && IsKnownText(Other, Y))
    return joinTexts(X, Y);

  // Of anything but a number, what lasts is whether it is null.
  auto AsTerm = [&](const State &S, const Value &V) -> Term {
    if (V.isNumber() || V.Is == Value::None)
      return V.Amount;
    SymbolInfo Info;
    Info.Bounds = Range::atLeast(V.isReference() ? 1 : 0);
    Info.Sources = S.sourcesOf(V);
    return Term::of(Shared.freshSymbol(std::move(Info)));
  };
  return Value::number(join(AsTerm(Before, X), AsTerm(Other, Y)));
}

/// Storage is shared or dead only if it is so on both paths, and may outlive
/// its variable if it does on either.
static void joinOwnership(Ownership &Both, const Ownership &Theirs) {
  if (Both.Shares != Theirs.Shares)
    Both.Shares = Sharing::Unshared;
  Both.External |= Theirs.External;
  Both.Moved |= Theirs.Moved;
  Both.HasLentPointer |= Theirs.HasLentPointer;
  Both.Static &= Theirs.Static;
  Both.PerThread |= Theirs.PerThread;
  Both.ReadOnly &= Theirs.ReadOnly;
  if (Both.Lender != Theirs.Lender)
    Both.Lender = NoSymbol;
  if (!Theirs.DiedAt)
    Both.DiedAt = nullptr;
}

static auto keyOf(const Ownership &O) {
  return std::tie(O.Shares, O.External, O.Moved, O.HasLentPointer, O.Static,
                  O.PerThread, O.ReadOnly, O.Lender, O.DiedAt);
}

void Join::joinExtent(Extent &Both, ObjectId Id, const Extent &Theirs) {
  if (Both.Reserved != Theirs.Reserved)
    Both.Reserved.reset();
  if (Both.Length != Theirs.Length)
    Both.Length = join(Before.lengthOf(Id), Other.lengthOf(Id));
}

/// All but the items, whose join depends on the kind of object.
void Join::joinContents(Contents &Both, const Contents &Theirs) {
  Both.HasUnlistedItems |= Theirs.HasUnlistedItems;
  Both.HasOptionalItems |=
      Theirs.HasOptionalItems || Both.Items.size() != Theirs.Items.size();
  if (Both.Text != Theirs.Text)
    Both.Text = commonText(Both.Text, Theirs.Text);
  if (!(Both.Holds == Theirs.Holds))
    Both.Holds.reset();
  Both.Zeroed &= Theirs.Zeroed;
  Both.Temporary &= Theirs.Temporary;
  Both.Unterminated &= Theirs.Unterminated;
  Both.HasUnsetByte |= Theirs.HasUnsetByte;
  Both.IsPtxFile &= Theirs.IsPtxFile;
  if (Both.Epoch != Theirs.Epoch)
    Both.Epoch = epoch();
  if (Both.SameAs != Theirs.SameAs)
    Both.SameAs = NoSymbol;
  if (Both.CopyOf != Theirs.CopyOf)
    Both.CopyOf = NoSymbol;
  addAll(Both.Sources, Theirs.Sources);
}

/// Whether the joins would leave \p X as it is, in the commonest case: a merge
/// has already forgotten its contents. \p Epoch is the one that they would
/// give.
static bool absorbs(const Object &X, const Object &Y, Symbol Epoch) {
  if (!Epoch || X.Epoch != Epoch || !X.Items.empty() || !X.HasUnlistedItems)
    return false;
  const bool HasSameKind = X.Kind == Y.Kind && X.ElementSize == Y.ElementSize &&
                           !X.isGrowable() && X.Kind != ir::Storage::Array;
  const bool KnowsNoContents =
      llvm::StringRef(X.Text) == llvm::StringRef(&ir::Hole, 1) && !X.Holds &&
      !X.Zeroed && !X.Temporary && !X.Unterminated && !X.IsPtxFile &&
      !X.CopyOf && (!X.SameAs || X.SameAs == Y.SameAs) && !Y.HasUnsetByte &&
      (X.HasOptionalItems || (!Y.HasOptionalItems && Y.Items.empty()));
  return HasSameKind && KnowsNoContents && X.Length == Y.Length &&
         !X.Reserved && keyOf(X) == keyOf(Y) &&
         llvm::all_of(Y.Sources, [&](Symbol S) {
           return llvm::is_contained(X.Sources, S);
         });
}

Object Join::join(ObjectId Id, const Object &X, const Object &Y) {
  Object Both = X;
  if (X.Kind == ir::Storage::Unknown) {
    Both.Kind = Y.Kind;
    Both.ElementSize = Y.ElementSize;
  }
  joinOwnership(Both, Y);
  joinContents(Both, Y);
  if (!Both.DiedAt)
    joinExtent(Both, Id, Y);
  if (Both.isGrowable() && Both.HasOptionalItems)
    joinList(Both, X, Y);
  else
    joinItems(Both, X, Y);
  return Both;
}

void Join::joinItems(Object &Both, const Object &X, const Object &Y) {
  // What only one path stores in a local array is not read on the other.
  const bool WasUnset = Both.Kind == ir::Storage::Array && !Both.Epoch &&
                        Both.ElementSize != 1 && !Both.External &&
                        !Both.Static && !X.Zeroed && !Y.Zeroed;
  if (X.Items.size() != Y.Items.size() && Both.HasUnlistedItems && !WasUnset) {
    // One path wrote what the other left unknown.
    Both.Items.truncate(std::min(X.Items.size(), Y.Items.size()));
    Both.Epoch = epoch();
  } else if (Y.Items.size() > X.Items.size()) {
    Both.Items.append(Y.Items.begin() + X.Items.size(), Y.Items.end());
  }
  for (auto [Mine, First, Second] : llvm::zip(Both.Items, X.Items, Y.Items))
    Mine.Held = join(First.Held, Second.Held);
}

/// Lists of different lengths: tracked items stay if both have them, and the
/// others pair up in order, which keeps parallel lists in step.
void Join::joinList(Object &Both, const Object &X, const Object &Y) {
  const llvm::SmallVector<Value> Theirs = trackedItems(Other, Y);
  const auto *Next = Y.Items.begin();
  auto SkipTracked = [&] {
    while (Next != Y.Items.end() && Other.isTracked(Next->Held))
      ++Next;
    return Next != Y.Items.end();
  };
  Both.Items.clear();
  Both.HasUnlistedItems |= trackedItems(Before, X) != Theirs;
  for (Item Mine : X.Items) {
    if (!Before.isTracked(Mine.Held)) {
      if (SkipTracked())
        Mine.Held = join(Mine.Held, (Next++)->Held);
    } else if (!llvm::is_contained(Theirs, Mine.Held)) {
      continue;
    }
    Both.Items.push_back(Mine);
  }
  while (SkipTracked())
    Both.Items.push_back(*Next++);
}

void Join::joinHandles() {
  for (Handle &Mine : Into.Handles) {
    const Handle *Theirs = Other.findHandle(Mine.Id);
    if (!handlesAgree(Before, Mine, Other, Theirs)) {
      Mine.Escaped = true;
      Mine.DestroyedAt = {};
      Mine.Options = nullptr;
      Into.obscure(Mine.CompileStatus);
    }
    // The options of a finished program count only if both paths used them.
    if (!Theirs || (Mine.DestroyedAt && !sameKinds(Mine, *Theirs)))
      Mine.Options = nullptr;
  }
  for (const Handle &Theirs : Other.Handles)
    if (Theirs.Is == Handle::Builder && !Into.findHandle(Theirs.Id)) {
      Handle &Added = Into.Handles.emplace_back(Theirs);
      Added.Escaped |= !handlesAgree(Other, Theirs, Before, nullptr);
      Added.Options = nullptr;
    }
}

void Join::run(bool SameModules) {
  assert(&Into.world() == &Other.world() && "paths of two roots are joined");
  for (State::Register &R : Into.Registers)
    if (const Value *Theirs = findRegister(Other, R))
      R.Held = join(R.Held, *Theirs);
  for (const State::Register &R : Other.Registers)
    if (!findRegister(Before, R))
      Into.Registers.push_back(R);
  Before.Objects.forEachDifference(Other.Objects, [&](ObjectId Id) {
    const Object *X = Before.find(Id);
    const Object *Y = Other.find(Id);
    if (!Y)
      return true;
    if (!X)
      Into.Objects.slot(Id) = *Other.Objects.findSlot(Id);
    else if (!absorbs(*X, *Y, Into.UnreadEpoch))
      Into.put(Id, join(Id, *X, *Y));
    return true;
  });
  joinHandles();
  joinModules(Into, Before, Other, SameModules);
  Into.Known.merge(Other.Known, Bindings);
  addAll(Into.Obscured, Other.Obscured);
  for (const State::Mark &Each : Other.Marks)
    if (!llvm::is_contained(Into.Marks, Each))
      Into.Marks.push_back(Each);
  Into.Trace = commonStep(Into.Trace, Other.Trace);
  if (Into.Exception != Other.Exception)
    Into.Exception = "";

  Into.Unsure &= Other.Unsure;
  Into.OtherFailure &= Other.OtherFailure;
  Into.FailureSinceFetch &= Other.FailureSinceFetch;
  Into.HoldsLock |= Other.HoldsLock;
}

void addPath(std::vector<State> &Paths, State &&New) {
  constexpr size_t MaxApartForModules = 6;
  llvm::SmallVector<State *> Alike;
  for (State &Old : llvm::reverse(Paths)) {
    if (!Comparison(Old, New).agree())
      continue;
    if (sameModules(Old, New))
      return Join(Old, New).run(/*SameModules=*/true);
    Alike.push_back(&Old);
  }
  if (Alike.size() >= (Paths.size() < MaxPaths / 2 ? MaxApartForModules : 1))
    return Join(*Alike.front(), New).run(/*SameModules=*/false);
  if (Paths.size() < MaxPaths)
    return Paths.push_back(std::move(New));
  Join(Paths.back(), New).run(sameModules(Paths.back(), New));
  Paths.back().Unsure = true;
}

void widen(State &S, llvm::ArrayRef<ObjectId> Written) {
  const llvm::DenseSet<ObjectId> Unique(Written.begin(), Written.end());
  llvm::SmallVector<ObjectId> Ordered(Unique.begin(), Unique.end());
  llvm::sort(Ordered);
  for (const ObjectId Id : Ordered) {
    if (!S.Objects.find(Id) || S.find(Id)->DiedAt)
      continue;
    Object &O = S.edit(Id);
    if (O.Kind == ir::Storage::Cell) {
      for (Item &Element : O.Items)
        // A flag that was set to a literal stays what it is on this path.
        if (Element.Held.isNumber() && !Element.Held.IsLiteral &&
            !S.isTracked(Element.Held)) {
          if (Handle *H = S.findHandle(Element.Held.asSymbol());
              H && H->Is != Handle::Builder)
            H->Escaped = true;
          Element.Held = Value::symbol(S.world().freshSymbol());
        }
      continue;
    }
    O.HasUnlistedItems = true;
    const bool Grows = O.Kind != ir::Storage::Array &&
                       O.Kind != ir::Storage::Heap &&
                       O.Kind != ir::Storage::CBuffer;
    if (Grows && O.Length && !S.isTracked(*O.Length)) {
      O.Length.reset();
      O.Epoch = S.world().freshSymbol();
      if (O.isText() && !llvm::StringRef(O.Text).ends_with({&ir::Hole, 1}))
        O.Text += ir::Hole;
    }
  }
}

} // namespace cujit::analysis
