#include "lib/cxx/Pointers.h"

using namespace clang;

namespace cujit::cxx {

static bool isLastingPointer(const ValueDecl *Declared) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(Declared);
  return (Variable ? Variable->hasGlobalStorage()
                   : isa_and_nonnull<FieldDecl>(Declared)) &&
         Declared->getType()->isFunctionPointerType();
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

void ApiPointers::note(const ValueDecl *Pointer, const Expr *Stored) {
  if (!Stored || !isLastingPointer(Pointer))
    return;
  const Expr &E = *withoutIndirection(Stored);
  const auto *List = dyn_cast<InitListExpr>(&E);
  if (List && List->getNumInits() == 1)
    return note(Pointer, List->getInit(0));
  // A default initialiser is noted with its member.
  if (List || isa<CXXNullPtrLiteralExpr, GNUNullExpr, IntegerLiteral,
                  ImplicitValueInitExpr, CXXDefaultInitExpr>(E))
    return;
  const auto Call = callIn(E, Source);
  bind(Pointer,
       Call ? apiLookedUpBy(*Call) : apiNamedBy(referenceIn(E, Source)));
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
