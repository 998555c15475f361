#include "lib/cxx/Launching.h"
#include "lib/cxx/Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cujit::cxx {

using ir::BlockId;
using ir::Builtin;
using ir::Operator;
using ir::Reg;
using ir::Storage;

Lowering::Operand Lowering::lower(const Expr *E) {
  if (!E || Nesting > ir::MaxNesting)
    return B.unknown();
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const ir::Span Where = Source.span(E->getSourceRange());
  const llvm::SaveAndRestore Place(B.Here, Where.isValid() ? Where : B.Here);
  const Operand Result = dispatch(*E);
  B.spanned(Result.Value, B.Here);
  return Result;
}

Reg Lowering::value(const Expr *E) {
  const Operand Result = lower(E);
  if (!Result.IsAddress)
    return Result.Value;
  const llvm::SaveAndRestore Place(B.Here, B.spanOf(Result.Value));
  return B.load(Result.Value);
}

Reg Lowering::spill(Reg Value) {
  const Reg Cell = B.variable(B.addVariable());
  B.store(Cell, Value);
  return B.spanned(Cell, B.spanOf(Value));
}

Reg Lowering::address(const Expr *E) {
  if (E && isObject(E->getType()) && shapeOf(E->getType()) != Shape::Dependent)
    return value(E);
  const Operand Result = lower(E);
  return Result.IsAddress ? Result.Value : spill(Result.Value);
}

Reg Lowering::pointer(const Expr *E) {
  const Reg Start = value(E);
  return B.spanned(B.builtin(Builtin::Data, Start), B.spanOf(Start));
}

Reg Lowering::bindTo(QualType Target, const Expr *E) {
  return !Target.isNull() && Target->isReferenceType() && !isObject(Target)
             ? address(E)
             : value(E);
}

SmallVector<Reg, 4> Lowering::values(Exprs All) {
  SmallVector<Reg, 4> Lowered;
  for (const Expr *E : All)
    Lowered.push_back(value(E));
  return Lowered;
}

void Lowering::condition(const Expr *Written, BlockId Then, BlockId Else) {
  const Expr *E = Written ? Written->IgnoreParenImpCasts() : nullptr;
  const llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
  const auto *Logical = dyn_cast_or_null<BinaryOperator>(E);
  if (Logical && Logical->isLogicalOp() && Nesting <= ir::MaxNesting) {
    const BlockId Second = B.newBlock();
    const bool IsAnd = Logical->getOpcode() == BO_LAnd;
    condition(Logical->getLHS(), IsAnd ? Second : Then, IsAnd ? Else : Second);
    B.enter(Second);
    return condition(Logical->getRHS(), Then, Else);
  }
  // Temporaries of a condition are left alive, which can only hide a fault.
  const size_t Outer = Temporaries.size();
  const Reg Truth = value(Written);
  Temporaries.resize(Outer);
  B.branch(Truth, Then, Else);
}

Lowering::Operand Lowering::dereference(Reg Pointer, QualType Pointee) {
  const bool IsFunction = !Pointee.isNull() && Pointee->isFunctionType();
  const bool IsKnownObject =
      isObject(Pointee) && shapeOf(Pointee) != Shape::Dependent;
  return {Pointer, !IsFunction && !IsKnownObject};
}

Lowering::Operand Lowering::variable(const ValueDecl &Declared) {
  const QualType Type = Declared.getType();
  if (Type.isNull())
    return B.unknown();
  const auto *Variable = dyn_cast<VarDecl>(&Declared);
  if (Variable && Variable->hasGlobalStorage())
    if (const Reg Object = staticObject(*Variable))
      return Object;
  const auto Known = Variables.find(&Declared);
  const bool IsPerThread =
      Variable && Variable->getTLSKind() != VarDecl::TLS_None;
  const Reg Cell =
      Known != Variables.end()
          ? B.variable(Known->second)
          : B.global(globalName(Declared), IsPerThread ? ir::PerThread : 0);
  return at(Type->isReferenceType() && !isObject(Type) ? B.load(Cell) : Cell);
}

std::string Lowering::globalName(const ValueDecl &Declared) const {
  return (Declared.getDeclContext()->isFunctionOrMethod() ? Fn.Key + "::"
                                                          : "") +
         Declared.getQualifiedNameAsString();
}

Reg Lowering::objectOf(const Reference &Member) {
  return Member.Object ? value(Member.Object) : self();
}

Lowering::Operand Lowering::member(const Expr &E, const Reference &Named) {
  const Reg Object = objectOf(Named);
  QualType Owner = Named.Object ? Named.Object->IgnoreParenImpCasts()->getType()
                                : QualType();
  if (!Owner.isNull() && Owner->isPointerType())
    Owner = Owner->getPointeeType();
  if (!Owner.isNull() && shapeOf(Owner) == Shape::Tuple)
    return at(B.binary(Operator::Add, B.builtin(Builtin::Data, Object),
                       B.integer(Named.Name == "second" ? 1 : 0)));
  const Reg Cell = B.field(Object, Named.Name);
  const QualType Type = Named.Decl ? Named.Decl->getType() : E.getType();
  // An array's length comes from its type, wherever its owner comes from. One
  // of a single element may be the head of a longer allocation.
  if (const auto Length = fixedLength(Type, Unit.Context); Length > 1)
    return onSequence(Builtin::Data, Type, {B.load(Cell), B.integer(*Length)});
  return at(Type->isReferenceType() && !isObject(Type) ? B.load(Cell) : Cell);
}

Lowering::Operand Lowering::reference(const Expr &E, const Reference &Named) {
  if (isa_and_nonnull<FunctionDecl>(Named.Decl) || isa<OverloadExpr>(E))
    return functionValue(Named, apiNamedBy(Named));
  if (const auto *Constant = dyn_cast_or_null<EnumConstantDecl>(Named.Decl);
      Constant && !Constant->isInvalidDecl() && !E.isValueDependent())
    return B.integer(Constant->getInitVal().tryExtValue().value_or(INT64_MAX));
  if (const auto *Part = dyn_cast_or_null<BindingDecl>(Named.Decl);
      Part && !Variables.contains(Part))
    return lower(Part->getBinding());
  if (Named.IsMember && !isa_and_nonnull<VarDecl>(Named.Decl))
    return member(E, Named);
  if (const ValueDecl *Declared =
          Named.Decl ? Named.Decl : Visible.lookup(Named.Name))
    return variable(*Declared);
  if (const api::Constant *Known = api::findConstant(Named.Name))
    return B.constant(*Known);
  if (const api::Function *Api = apiNamedBy(Named))
    return functionValue(Named, Api);
  return at(B.global(Named.Name));
}

Lowering::Operand Lowering::unary(const UnaryOperator &E) {
  const Expr *Inner = E.getSubExpr();
  switch (E.getOpcode()) {
  case UO_AddrOf:
    return Inner->getType()->isFunctionType() || isa<OverloadExpr>(Inner)
               ? value(Inner)
               : address(Inner);
  case UO_Deref:
    return dereference(value(Inner), E.getType());
  case UO_Plus:
  case UO_Extension:
    return lower(Inner);
  case UO_Minus:
    return B.binary(Operator::Subtract, B.integer(0), value(Inner));
  case UO_LNot: {
    const Reg Truth = value(Inner);
    return B.binary(Operator::Equal, Truth, B.integer(0));
  }
  case UO_PreInc:
  case UO_PreDec:
  case UO_PostInc:
  case UO_PostDec: {
    const Reg Cell = address(Inner);
    const Reg Old = B.load(Cell);
    const Reg New =
        B.binary(Operator::Add, Old, B.integer(E.isIncrementOp() ? 1 : -1));
    B.store(Cell, New);
    return E.isPrefix() ? New : Old;
  }
  default:
    return B.named(Builtin::Derive, "~", value(Inner));
  }
}

Reg Lowering::operate(BinaryOperatorKind Oper, Reg Left, Reg Right) {
  static constexpr std::pair<BinaryOperatorKind, Operator> Known[] = {
      {BO_Add, Operator::Add},      {BO_Sub, Operator::Subtract},
      {BO_Mul, Operator::Multiply}, {BO_Div, Operator::Divide},
      {BO_EQ, Operator::Equal},     {BO_NE, Operator::NotEqual},
      {BO_LT, Operator::Less},      {BO_LE, Operator::LessEqual},
      {BO_GT, Operator::Greater},   {BO_GE, Operator::GreaterEqual},
      {BO_Rem, Operator::Modulo}};
  for (const auto &[Theirs, Ours] : Known)
    if (Theirs == Oper)
      return B.binary(Ours, Left, Right);
  return B.named(Builtin::Derive, BinaryOperator::getOpcodeStr(Oper),
                 {Left, Right});
}

/// For `x & ~(N - 1)`, which rounds down to a multiple of N, that N.
static std::optional<int64_t> roundingStep(const BinaryOperator &E,
                                           const ASTContext &Context) {
  const Expr &Mask = *E.getRHS();
  Expr::EvalResult Result;
  if (E.getOpcode() != BO_And || Mask.isValueDependent() ||
      Mask.containsErrors() || !Mask.EvaluateAsInt(Result, Context))
    return std::nullopt;
  const llvm::APInt &Bits = Result.Val.getInt();
  if (!Bits.isNegatedPowerOf2() || Bits.countr_zero() > 16)
    return std::nullopt;
  return int64_t{1} << Bits.countr_zero();
}

Lowering::Operand Lowering::binary(const BinaryOperator &E) {
  if (E.isLogicalOp()) {
    const Reg Truth = B.newRegister();
    B.ifElse([&](BlockId Yes, BlockId No) { condition(&E, Yes, No); },
             [&] { B.copy(Truth, B.integer(1)); },
             [&] { B.copy(Truth, B.integer(0)); });
    return Truth;
  }
  if (E.isCommaOp()) {
    lower(E.getLHS());
    return lower(E.getRHS());
  }
  if (E.getOpcode() == BO_Shl && E.isTypeDependent())
    return streamOut(E.getLHS(), E.getRHS());
  if (const auto Step = roundingStep(E, Unit.Context)) {
    const Reg Steps =
        B.binary(Operator::Divide, value(E.getLHS()), B.integer(*Step));
    return B.binary(Operator::Multiply, Steps, B.integer(*Step));
  }
  if (!E.isAssignmentOp()) {
    const bool MovesPointer = E.isAdditiveOp() &&
                              E.getType()->isPointerType() &&
                              E.getLHS()->getType()->isPointerType();
    const Reg Left = MovesPointer ? pointer(E.getLHS()) : value(E.getLHS());
    return operate(E.getOpcode(), Left, value(E.getRHS()));
  }
  Reg New = value(E.getRHS());
  const Shape Target = shapeOf(E.getLHS()->getType());
  if (isObject(Target) && Target != Shape::Dependent) {
    // A C struct, or a class whose operator was not resolved.
    const Reg Object = value(E.getLHS());
    return B.builtin(Target == Shape::Record && !E.isCompoundAssignmentOp()
                         ? Builtin::CopyObject
                         : Builtin::Unknown,
                     {Object, New});
  }
  const Reg Cell = address(E.getLHS());
  if (E.isCompoundAssignmentOp())
    New = operate(BinaryOperator::getOpForCompoundAssignment(E.getOpcode()),
                  B.load(Cell), New);
  B.store(Cell, storedIn(E.getLHS()->getSourceBitField(), E.getRHS(), New));
  return at(Cell);
}

Lowering::Operand Lowering::conditional(const AbstractConditionalOperator &E) {
  if (isa<BinaryConditionalOperator>(E))
    return B.unknown(
        value(clang::cast<BinaryConditionalOperator>(E).getCommon()));
  const Reg Chosen = B.newRegister();
  B.ifElse([&](BlockId Yes, BlockId No) { condition(E.getCond(), Yes, No); },
           [&] { B.copy(Chosen, value(E.getTrueExpr())); },
           [&] { B.copy(Chosen, value(E.getFalseExpr())); });
  return Chosen;
}

/// The step of a pointer in bytes: 0 for a class, whose layout may be broken.
static int64_t pointeeSize(QualType Type, const ASTContext &Context) {
  if (Type.isNull() || !Type->isPointerType() ||
      Type->getPointeeType()->isVoidType())
    return 1;
  if (Type->getPointeeType()->getBaseElementTypeUnsafe()->isRecordType())
    return 0;
  return std::max<int64_t>(sizeOf(Type->getPointeeType(), Context), 1);
}

/// Whether the new type is narrower, and too narrow for an output's size.
static bool mayCutSize(QualType To, const Expr &Inner,
                       const ASTContext &Context) {
  constexpr unsigned AmpleBits = 32;
  if (Inner.isValueDependent() || Inner.containsErrors() ||
      !To->isBuiltinType() || !To->isIntegerType() ||
      !Inner.getType()->isBuiltinType() || !Inner.getType()->isIntegerType())
    return false;
  const unsigned Bits = Context.getIntWidth(To);
  return Bits < AmpleBits && Bits < Context.getIntWidth(Inner.getType()) &&
         !Inner.isEvaluatable(Context);
}

Reg Lowering::narrowed(QualType To, const Expr *E) {
  return mayCutSize(To, *E, Unit.Context)
             ? B.named(Builtin::Derive, "narrow", value(E))
             : value(E);
}

/// \p Value is that of \p E, and a bit-field keeps only a part of it.
Reg Lowering::storedIn(const FieldDecl *Field, const Expr *E, Reg Value) {
  const bool MayCut =
      Field && Field->isBitField() && E && Field->getType()->isBuiltinType() &&
      !E->isValueDependent() && !E->containsErrors() &&
      !E->isKnownToHaveBooleanValue() && !E->isEvaluatable(Unit.Context);
  return MayCut ? B.named(Builtin::Derive, "narrow", Value) : Value;
}

Lowering::Operand Lowering::cast(const CastExpr &E) {
  const Expr *Inner = E.getSubExpr();
  switch (E.getCastKind()) {
  case CK_LValueToRValue:
    if (shapeOf(E.getType()) == Shape::Record)
      return B.builtin(Builtin::CopyObject,
                       {B.named(Builtin::NewObject, ""), value(Inner)});
    return value(Inner);
  case CK_IntegralToBoolean:
  case CK_PointerToBoolean: {
    const Reg Tested = value(Inner);
    return B.binary(Operator::NotEqual, Tested, B.integer(0));
  }
  case CK_BitCast: {
    const int64_t Old = pointeeSize(Inner->getType(), Unit.Context);
    const int64_t New = pointeeSize(E.getType(), Unit.Context);
    if (Old == New)
      return lower(Inner);
    const Reg Pointer = value(Inner);
    return B.builtin(Builtin::Retarget,
                     {Pointer, B.integer(Old), B.integer(New)});
  }
  case CK_ToVoid:
    // A status that is cast to void has been thought of.
    if (isa<ExplicitCastExpr>(E) && Inner->getType()->isEnumeralType())
      return B.builtin(Builtin::Inspect, value(Inner));
    return lower(Inner);
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return castToBase(E);
  case CK_IntegralCast:
    if (!mayCutSize(E.getType(), *Inner, Unit.Context))
      return lower(Inner);
    return narrowed(E.getType(), Inner);
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
    return B.named(Builtin::Derive, E.getCastKindName(), value(Inner));
  default:
    return lower(Inner);
  }
}

/// Folds what is cheap to fold; the analysis does the rest of the arithmetic.
static std::optional<int64_t> constantOf(const Expr &E,
                                         const ASTContext &Context) {
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  const bool Foldable =
      isa<IntegerLiteral, CharacterLiteral, CXXBoolLiteralExpr,
          UnaryExprOrTypeTraitExpr, ConstantExpr, DeclRefExpr, TypeTraitExpr,
          SubstNonTypeTemplateParmExpr, SizeOfPackExpr>(E) ||
      (Binary && (Binary->isShiftOp() || Binary->isBitwiseOp()));
  Expr::EvalResult Result;
  if (!Foldable || E.isValueDependent() || E.containsErrors() ||
      !E.getType()->isIntegralOrEnumerationType() ||
      !E.EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue().value_or(INT64_MAX);
}

Lowering::Operand Lowering::dispatch(const Expr &E) {
  // The parenthesised arguments of a broken initialiser have no type.
  if (const auto *List = dyn_cast<ParenListExpr>(&E))
    return B.builtin(Builtin::Unknown,
                     values(SmallVector<const Expr *>(
                         const_cast<ParenListExpr *>(List)->exprs())),
                     Storage::Unknown, ir::Unparsed);
  if (const auto Constant = constantOf(E, Unit.Context)) {
    const api::Constant *Known =
        *Constant == 0 && isa<DeclRefExpr>(E)
            ? api::findConstant(referenceIn(E, Source).Name)
            : nullptr;
    return Known && Known->Value == 0 ? B.constant(*Known)
                                      : B.integer(*Constant);
  }
  if (const auto *Cast = dyn_cast<CastExpr>(&E)) {
    const Operand Made = cast(*Cast);
    const Surroundings Around{Unit.Context, Source, Fn.Where, OpenBlocks};
    return Made.IsAddress ? Made : withPointee(B, Made.Value, *Cast, Around);
  }
  if (const auto *Parens = dyn_cast<ParenExpr>(&E))
    return lower(Parens->getSubExpr());
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E))
    return unary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&E))
    return binary(*Binary);
  if (const auto Call = callIn(E, Source))
    return call(*Call);
  if (const Reference Named = referenceIn(E, Source);
      Named.NameAt.isValid() && E.IgnoreParenImpCasts() == &E)
    return reference(E, Named);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(&E))
    return conditional(*Choice);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(&E))
    return construct(E.getType(), ArrayRef(Made->getArgs(), Made->getNumArgs()),
                     Made);
  if (const auto *Full = dyn_cast<FullExpr>(&E))
    return lower(Full->getSubExpr());

  switch (E.getStmtClass()) {
  case Stmt::StringLiteralClass:
    return literal(B, clang::cast<StringLiteral>(E), Unit.Context, Source);
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return isObject(E.getType()) ? initialValue(E.getType(), nullptr)
                                 : B.integer(0);
  case Stmt::CXXThisExprClass:
    return self();
  case Stmt::ArraySubscriptExprClass: {
    const auto &Subscript = clang::cast<ArraySubscriptExpr>(E);
    const bool InOrder = !Subscript.getLHS()->getType()->isIntegerType();
    const Reg Start =
        pointer(InOrder ? Subscript.getLHS() : Subscript.getRHS());
    const Reg Element =
        B.binary(Operator::Add, Start,
                 value(InOrder ? Subscript.getRHS() : Subscript.getLHS()));
    // Structs lie in the array itself; other objects are referred to from it.
    if (shapeOf(E.getType()) == Shape::Array)
      return B.named(Builtin::Derive, "[]", Element);
    return {Element, shapeOf(E.getType()) != Shape::Record};
  }
  case Stmt::UnaryExprOrTypeTraitExprClass: {
    const auto &Trait = clang::cast<UnaryExprOrTypeTraitExpr>(E);
    if (Trait.isArgumentType() ||
        !Trait.getTypeOfArgument()->isVariableArrayType())
      return B.builtin(Builtin::Inspect);
    return B.binary(Operator::Multiply,
                    B.builtin(Builtin::Size, value(Trait.getArgumentExpr())),
                    B.integer(sizeOf(elementType(Trait.getTypeOfArgument()),
                                     Unit.Context)));
  }
  case Stmt::InitListExprClass:
    return initialiserList(clang::cast<InitListExpr>(E));
  case Stmt::CXXStdInitializerListExprClass: {
    const Reg Elements =
        value(clang::cast<CXXStdInitializerListExpr>(E).getSubExpr());
    return onSequence(Builtin::Convert, E.getType(),
                      {Elements, B.builtin(Builtin::Size, Elements)});
  }
  case Stmt::CompoundLiteralExprClass:
    return initialValue(E.getType(),
                        clang::cast<CompoundLiteralExpr>(E).getInitializer());
  case Stmt::CXXUnresolvedConstructExprClass: {
    const auto &Made = clang::cast<CXXUnresolvedConstructExpr>(E);
    return construct(Made.getTypeAsWritten(),
                     SmallVector<const Expr *>(Made.arguments()), nullptr);
  }
  case Stmt::MaterializeTemporaryExprClass: {
    const auto &Made = clang::cast<MaterializeTemporaryExpr>(E);
    return Made.getExtendingDecl() ? value(Made.getSubExpr())
                                   : temporary(*Made.getSubExpr());
  }
  case Stmt::CXXBindTemporaryExprClass:
    return lower(clang::cast<CXXBindTemporaryExpr>(E).getSubExpr());
  case Stmt::CXXDefaultArgExprClass:
    return lower(clang::cast<CXXDefaultArgExpr>(E).getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return initialValue(E.getType(),
                        clang::cast<CXXDefaultInitExpr>(E).getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return lower(clang::cast<CXXRewrittenBinaryOperator>(E).getSemanticForm());
  case Stmt::LambdaExprClass:
    return lambda(clang::cast<LambdaExpr>(E));
  case Stmt::CXXNewExprClass:
    return newExpression(clang::cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass: {
    const Expr *Victim = clang::cast<CXXDeleteExpr>(E).getArgument();
    destroy(value(Victim), elementType(Victim->getType()));
    return B.none();
  }
  case Stmt::CXXThrowExprClass: {
    const Expr *Thrown = clang::cast<CXXThrowExpr>(E).getSubExpr();
    const RecordDecl *Class =
        Thrown ? Thrown->getType()->getAsRecordDecl() : nullptr;
    if (Thrown)
      B.raise(Class ? Class->getName() : "", value(Thrown));
    else
      B.rethrow();
    return B.none();
  }
  case Stmt::StmtExprClass: {
    const CompoundStmt &Block = *clang::cast<StmtExpr>(E).getSubStmt();
    const auto *Last =
        Block.body_empty() ? nullptr : dyn_cast<Expr>(Block.body_back());
    for (const Stmt *Each : Block.body())
      if (Each != Last)
        statement(Each);
    return Last ? value(Last) : B.none();
  }
  default:
    break;
  }
  SmallVector<Reg> Parts;
  for (const Stmt *Child : E.children())
    if (const auto *Part = dyn_cast_or_null<Expr>(Child))
      Parts.push_back(value(Part));
  // An initialiser that failed to convert still gives the value.
  if (const auto *Broken = dyn_cast<RecoveryExpr>(&E);
      Broken && Parts.size() == 1 && !isObject(E.getType()) &&
      Broken->subExpressions()[0]->getSourceRange() == E.getSourceRange())
    return Parts[0];
  return B.builtin(Builtin::Unknown, Parts, Storage::Unknown,
                   isa<RecoveryExpr>(E) ? ir::Unparsed : ir::System);
}

} // namespace cujit::cxx
