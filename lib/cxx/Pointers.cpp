#include "lib/cxx/Pointers.h"

using namespace clang;

namespace cujit::cxx {

static bool isLasting(const ValueDecl *Declared) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Declared);
  return Variable ? Variable->hasGlobalStorage()
                  : isa_and_nonnull<FieldDecl>(Declared);
}

static bool isLastingPointer(const ValueDecl *Declared) {
  return isLasting(Declared) && Declared->getType()->isFunctionPointerType();
}

static bool isLastingTable(const ValueDecl *Declared) {
  if (!isLasting(Declared) || !Declared->getType()->isArrayType())
    return false;
  const Type *Element = Declared->getType()->getArrayElementTypeNoTypeQual();
  return Element->isFunctionPointerType() || Element->isVoidPointerType();
}

static bool isNull(const Expr &E) {
  return isa<CXXNullPtrLiteralExpr, GNUNullExpr, IntegerLiteral,
             ImplicitValueInitExpr>(E);
}

/// The `x` of `&x` or `*(void **)&x`.
static const Expr *withoutIndirection(const Expr *E) {
  E = E->IgnoreParenCasts();
  while (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    if (Unary->getOpcode() != UO_AddrOf && Unary->getOpcode() != UO_Deref)
      break;
    E = Unary->getSubExpr()->IgnoreParenCasts();
  }
  return E;
}

void ApiPointers::bind(const ValueDecl *Pointer, const api::Function *Api) {
  if (!isLastingPointer(Pointer))
    return;
  const auto Slot = Targets.try_emplace(Pointer->getCanonicalDecl(), Api).first;
  if (Slot->second != Api)
    Slot->second = nullptr;
}

const api::Function *ApiPointers::apiIn(const Expr &Stored) const {
  const auto Call = callIn(Stored, Source);
  return Call ? apiLookedUpBy(*Call) : apiNamedBy(referenceIn(Stored, Source));
}

void ApiPointers::note(const ValueDecl *Pointer, const Expr *Stored) {
  if (!Stored)
    return;
  const Expr &E = *withoutIndirection(Stored);
  const auto *List = dyn_cast<InitListExpr>(&E);
  if (List && isLastingTable(Pointer))
    for (const auto &[Index, Each] : llvm::enumerate(List->inits()))
      if (Each && !isNull(*withoutIndirection(Each)))
        bindElement(*Pointer, static_cast<int64_t>(Index),
                    apiIn(*withoutIndirection(Each)));
  if (!isLastingPointer(Pointer))
    return;
  if (List && List->getNumInits() == 1)
    return note(Pointer, List->getInit(0));
  // A default initialiser is noted with its member.
  if (!List && !isNull(E) && !isa<CXXDefaultInitExpr>(E))
    bind(Pointer, apiIn(E));
}

namespace {
struct Subscript {
  const ValueDecl *Array = nullptr;
  std::optional<int64_t> Index;
  /// The index, if it is a plain variable.
  const ValueDecl *Counter = nullptr;
};
} // namespace

static Subscript subscriptIn(const Expr &E, const Places &Source) {
  const auto *Element = dyn_cast<ArraySubscriptExpr>(withoutIndirection(&E));
  if (!Element || Element->containsErrors() || Element->isValueDependent())
    return {};
  Subscript Found{referenceIn(*Element->getBase(), Source).Decl, std::nullopt,
                  referenceIn(*Element->getIdx(), Source).Decl};
  Expr::EvalResult Index;
  if (Found.Array &&
      Element->getIdx()->EvaluateAsInt(Index, Found.Array->getASTContext()))
    Found.Index = Index.Val.getInt().tryExtValue();
  return Found;
}

/// The initialiser of `names` in `dlsym(library, names[i])`.
static const InitListExpr *namesLookedUp(const Expr &Stored,
                                         const ValueDecl *Counter,
                                         const Places &Source) {
  const auto *Call = dyn_cast<CallExpr>(&Stored);
  if (!Call || !Counter)
    return nullptr;
  for (const Expr *Arg : Call->arguments())
    if (const Subscript Name = Arg ? subscriptIn(*Arg, Source) : Subscript();
        Name.Counter == Counter && isa_and_nonnull<VarDecl>(Name.Array))
      return dyn_cast_or_null<InitListExpr>(
          cast<VarDecl>(Name.Array)->getAnyInitializer());
  return nullptr;
}

void ApiPointers::bindElement(const ValueDecl &Array, int64_t Index,
                              const api::Function *Api) {
  Table &Held =
      Tables.try_emplace(Array.getCanonicalDecl(), std::in_place).first->second;
  if (!Held)
    return;
  if (const auto Slot = Held->try_emplace(Index, Api).first;
      Slot->second != Api)
    Slot->second = nullptr;
}

void ApiPointers::noteElement(const Expr &Element, const Expr &Stored) {
  const Subscript At = subscriptIn(Element, Source);
  if (!isLastingTable(At.Array) || isNull(Stored))
    return;
  if (At.Index)
    return bindElement(*At.Array, *At.Index, apiIn(Stored));
  const InitListExpr *Names = namesLookedUp(Stored, At.Counter, Source);
  if (!Names)
    return Tables[At.Array->getCanonicalDecl()].reset();
  for (const auto &[Index, Each] : llvm::enumerate(Names->inits())) {
    const auto *Text = dyn_cast<StringLiteral>(Each->IgnoreParenCasts());
    bindElement(*At.Array, static_cast<int64_t>(Index),
                Text ? api::findFunction(Text->getBytes()) : nullptr);
  }
}

const api::Function *ApiPointers::lookupElement(const Expr &Element) const {
  const Subscript At = subscriptIn(Element, Source);
  if (!At.Index)
    return nullptr;
  const auto Found = Tables.find(At.Array->getCanonicalDecl());
  if (Found == Tables.end() || !Found->second)
    return nullptr;
  const auto Slot = Found->second->find(*At.Index);
  return Slot == Found->second->end() ? nullptr : Slot->second;
}

/// As in `load(library, "nvrtcGetPTX", &table.get)`.
void ApiPointers::noteLoader(const CallExpr &Call) {
  SmallVector<const api::Function *, 1> Named;
  SmallVector<const ValueDecl *, 1> Set;
  for (const Expr *Arg : Call.arguments()) {
    if (!Arg)
      return;
    const Expr *Plain = withoutIndirection(Arg);
    if (const auto *Text = dyn_cast<StringLiteral>(Plain)) {
      if (const api::Function *Api = api::findFunction(Text->getBytes()))
        Named.push_back(Api);
    } else if (isa<DeclRefExpr, MemberExpr>(Plain) &&
               (Arg->isLValue() || Plain != Arg->IgnoreParenCasts())) {
      if (const ValueDecl *Pointer = referenceIn(*Plain, Source).Decl;
          isLastingPointer(Pointer))
        Set.push_back(Pointer);
    }
  }
  for (const ValueDecl *Pointer : Set)
    bind(Pointer, Named.size() == 1 && Set.size() == 1 ? Named[0] : nullptr);
}

void ApiPointers::note(const Stmt &S) {
  if (const auto *Assignment = dyn_cast<BinaryOperator>(&S);
      Assignment && Assignment->getOpcode() == BO_Assign) {
    note(referenceIn(*withoutIndirection(Assignment->getLHS()), Source).Decl,
         Assignment->getRHS());
    noteElement(*Assignment->getLHS(),
                *withoutIndirection(Assignment->getRHS()));
  } else if (const auto *Call = dyn_cast<CallExpr>(&S)) {
    noteLoader(*Call);
  } else if (const auto *List = dyn_cast<InitListExpr>(&S)) {
    const RecordDecl *Class = List->getType()->getAsRecordDecl();
    const auto *Derived = dyn_cast_or_null<CXXRecordDecl>(Class);
    if (!Class || !Class->getDefinition() || Class->isUnion() ||
        List->isTransparent())
      return;
    const unsigned Bases = Derived ? Derived->getNumBases() : 0;
    for (const FieldDecl *Field : Class->fields())
      if (const unsigned At = Bases + Field->getFieldIndex();
          At < List->getNumInits())
        note(Field, List->getInit(At));
  }
}

} // namespace cujit::cxx
