// Temporaries, constructor calls, new-expressions and lambdas.
#include "lib/api/Hints.h"
#include "lib/cxx/Lowering.h"

using namespace clang;

namespace cujit::cxx {

using ir::Builtin;
using ir::Reg;
using ir::Storage;

Reg Lowering::temporary(const Expr &Made) {
  const Reg Object = value(&Made);
  const Shape Kind = shapeOf(Made.getType());
  const bool IsOwningClass =
      Kind == Shape::Record && needsDestroying(Made.getType());
  if (mayOwnStorage(Made.getType())) {
    const unsigned Variable = B.addVariable();
    Temporaries.emplace_back(Variable, Kind == Shape::String ? Builtin::Destroy
                                                             : Builtin::Disown);
    B.store(B.variable(Variable), Object);
  }
  if (IsOwningClass) {
    // Its destructor is not followed, but does release what it holds.
    B.builtin(Builtin::Own, Object);
    // That of a logger's fatal message also ends the process.
    const CXXRecordDecl &Class = *Made.getType()->getAsCXXRecordDecl();
    if (Class.isAnyDestructorNoReturn() ||
        api::hints(api::Hint::FatalMessage, Class.getName()))
      B.named(Builtin::Unknown, "fatal");
  }
  return Object;
}

/// A string or vector of its own, where \p Type is one.
Reg Lowering::copyAs(QualType Type, Reg Original) {
  if (shapeOf(Type) != Shape::String && shapeOf(Type) != Shape::Vector)
    return Original;
  return B.spanned(onSequence(Builtin::Convert, Type, Original),
                   B.spanOf(Original));
}

/// The value that a container or tuple keeps for \p E.
Reg Lowering::owned(QualType Element, const Expr *E) {
  const Shape Kind = shapeOf(Element.isNull() ? E->getType() : Element);
  // The container's copy or move is not followed, so it keeps the original.
  if (Kind == Shape::Record && needsDestroying(E->getType()))
    return B.builtin(Builtin::Own, value(E));
  if (Kind != Shape::String && Kind != Shape::Vector)
    return Element.isNull() ? value(E) : narrowed(Element, E);
  const Reg Original = value(E);
  if (E->isXValue() && !isa<MaterializeTemporaryExpr>(E->IgnoreImpCasts()))
    B.builtin(Builtin::Own, Original);
  return copyAs(Element.isNull() ? E->getType() : Element, Original);
}

/// A tuple's element types; none if they are not known.
static SmallVector<QualType> partTypes(QualType Tuple) {
  SmallVector<QualType> Types;
  if (const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Tuple->getAsCXXRecordDecl()))
    for (const TemplateArgument &Given : Instance->getTemplateArgs().asArray())
      for (const TemplateArgument &Each :
           Given.getKind() == TemplateArgument::Pack ? Given.getPackAsArray()
                                                     : ArrayRef(Given))
        if (Each.getKind() == TemplateArgument::Type)
          Types.push_back(Each.getAsType());
  return Types;
}

Reg Lowering::constructTuple(QualType Type, Exprs Args) {
  const SmallVector<QualType> Types = partTypes(Type);
  SmallVector<Reg> Parts;
  if (Args.size() == 1 && shapeOf(Args[0]->getType()) == Shape::Tuple) {
    const Reg Whole = value(Args[0]);
    const SmallVector<QualType> Given = partTypes(Args[0]->getType());
    if (Given == Types || Given.size() != Types.size())
      return Whole;
    for (const auto &[Index, Part] : llvm::enumerate(Types))
      Parts.push_back(
          copyAs(Part, B.builtin(Builtin::Item, {Whole, B.integer(Index)})));
  } else {
    for (const auto &[Index, Arg] : llvm::enumerate(Args))
      Parts.push_back(
          owned(Args.size() == Types.size() && !Types[Index]->isReferenceType()
                    ? Types[Index]
                    : QualType(),
                Arg));
  }
  return Parts.empty() ? B.unknown()
                       : B.builtin(Builtin::Gather, Parts, Storage::Tuple);
}

static bool isCount(const Expr *E) {
  return E->getType()->isIntegralOrEnumerationType() || E->isTypeDependent();
}

Reg Lowering::constructSequence(QualType Type, Exprs Args, bool Moves) {
  const uint16_t Flags =
      shapeOf(Type) == Shape::String && Type.isConstQualified() ? ir::ReadOnly
                                                                : 0;
  if (Args.empty())
    return onSequence(Builtin::Allocate, Type, B.integer(0), Flags);
  if (isCount(Args[0])) {
    const Reg Length = value(Args[0]);
    values(Args.drop_front());
    return Args[0]->isTypeDependent()
               ? B.unknown(Length)
               : onSequence(Builtin::Allocate, Type, Length, Flags);
  }
  const RecordDecl *First = Args[0]->getType()->getAsRecordDecl();
  if (First && First->getName() == "istreambuf_iterator") {
    const auto *Made =
        dyn_cast<CXXConstructExpr>(Args[0]->IgnoreUnlessSpelledInSource());
    const Expr *Stream = Made && Made->getNumArgs()
                             ? Made->getArg(0)
                             : Args[0]->IgnoreUnlessSpelledInSource();
    if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Stream))
      Stream = Cast->getSubExprAsWritten();
    return onSequence(Builtin::ReadFile, Type, value(Stream));
  }
  const SmallVector<Reg, 4> Parts = values(Args);
  if (Moves && !isa<MaterializeTemporaryExpr>(Args[0]->IgnoreImpCasts()))
    B.builtin(Builtin::Own, Parts[0]);
  const bool FromString = shapeOf(Args[0]->getType()) == Shape::String;
  if (Args.size() > 2 || (FromString && Args.size() > 1))
    return FromString && Args.size() == 3
               ? B.builtin(Builtin::Slice,
                           {Parts[0], Parts[1],
                            B.binary(ir::Operator::Add, Parts[1], Parts[2])})
               : B.builtin(Builtin::Unknown, Parts, Storage::Unknown,
                           ir::System | ir::Pure);
  const bool Shares = FromString && !Moves && copiesOnWrite(Type);
  return onSequence(Builtin::Convert, Type, Parts,
                    Flags | (Shares ? ir::Shared : 0));
}

/// The fields that may point to a buffer, with those of the bases.
static SmallVector<StringRef> pointersIn(const CXXRecordDecl &Class) {
  SmallVector<StringRef> Names;
  if (!Class.hasDefinition())
    return Names;
  for (const CXXBaseSpecifier &Base : Class.bases())
    if (const CXXRecordDecl *Inner = Base.getType()->getAsCXXRecordDecl())
      llvm::append_range(Names, pointersIn(*Inner));
  for (const FieldDecl *Field : Class.fields())
    if (Field->getType()->isVoidPointerType() ||
        (Field->getType()->isPointerType() && isCharPointer(Field->getType())))
      Names.push_back(Field->getName());
  return Names;
}

Reg Lowering::constructRecord(QualType Type, Exprs Args,
                              const CXXConstructExpr *Call, Reg Into) {
  const Reg Object = Into ? Into : B.named(Builtin::NewObject, "");
  const CXXConstructorDecl *Constructor =
      Call ? Call->getConstructor() : nullptr;
  if (!Constructor) {
    if (!Args.empty() || Type->isDependentType()) {
      SmallVector<Reg, 4> Parts = values(Args);
      Parts.push_back(Object);
      B.unknown(Parts);
    }
  } else if (Constructor->isCopyOrMoveConstructor() &&
             (Constructor->isTrivial() ||
              (Constructor->isDefaulted() && !Constructor->hasBody()))) {
    const Reg Original = value(Args[0]);
    // Only the fields that have been named are copied.
    for (const StringRef Name : pointersIn(*Constructor->getParent()))
      B.field(Original, Name);
    B.builtin(Builtin::CopyObject, {Object, Original});
  } else if (Args.size() == 3 &&
             Constructor->getParent()->getName() == "dim3") {
    static constexpr StringRef Axes[] = {"x", "y", "z"};
    for (const auto &[Axis, Arg] : llvm::zip(Axes, Args)) {
      const Reg Size = value(Arg);
      B.store(B.field(Object, Axis), Size);
    }
  } else if (!Constructor->isTrivial()) {
    callFunction(Constructor, "", Object, Args);
  }
  return Object;
}

Reg Lowering::construct(QualType Type, Exprs Given,
                        const CXXConstructExpr *Call, Reg Into) {
  const Shape Kind = shapeOf(Type);
  if (Call && Call->isElidable() && !Into)
    if (const auto *Made =
            dyn_cast<MaterializeTemporaryExpr>(Given[0]->IgnoreImpCasts()))
      return value(Made->getSubExpr());
  if (Kind == Shape::Record)
    return constructRecord(Type, Given, Call, Into);
  const Exprs Args = Given.take_until(
      [](const Expr *Arg) { return isa<CXXDefaultArgExpr>(Arg); });
  const bool Copies = Call && Call->getConstructor()->isCopyOrMoveConstructor();
  switch (Kind) {
  case Shape::Scalar:
  case Shape::Iterator:
  case Shape::Callable:
    return Args.empty() ? B.integer(0) : value(Args[0]);
  case Shape::Span:
    return constructSpan(Type, Args);
  case Shape::Optional:
    if (Args.empty() ||
        (Args[0]->getType()->getAsRecordDecl() &&
         Args[0]->getType()->getAsRecordDecl()->getName() == "nullopt_t"))
      return B.none();
    return Copies ? value(Args[0]) : owned(elementType(Type), Args[0]);
  case Shape::Owner:
    return Args.empty() ? B.integer(0) : B.builtin(Builtin::Own, values(Args));
  case Shape::String:
  case Shape::View:
  case Shape::Vector:
    if (Kind == Shape::View && Args.size() == 1)
      return isCharPointer(Args[0]->getType())
                 ? onSequence(Builtin::Convert, Type, value(Args[0]))
                 : value(Args[0]);
    return constructSequence(
        Type, Args, Call && Call->getConstructor()->isMoveConstructor());
  case Shape::StdArray:
  case Shape::Array:
    return array(Type, nullptr);
  case Shape::Tuple:
    return constructTuple(Type, Args);
  case Shape::FileStream:
    return B.builtin(Builtin::Gather, values(Args), Storage::File);
  case Shape::StringStream:
    return Args.empty() ? onSequence(Builtin::Allocate, Type, B.integer(0))
                        : onSequence(Builtin::Allocate, Type, {});
  case Shape::Lock:
    return B.builtin(Builtin::Lock);
  default:
    return callFunction(Call ? Call->getConstructor() : nullptr, "", ir::NoReg,
                        Args);
  }
}

Reg Lowering::newExpression(const CXXNewExpr &New) {
  const QualType Type = New.getAllocatedType();
  if (New.getNumPlacementArgs() > 0 &&
      New.getPlacementArg(0)->getType()->isPointerType())
    return B.unknown(value(New.getPlacementArg(0)));
  if (!New.isArray() && isObject(Type))
    return B.builtin(Builtin::Own, initialValue(Type, New.getInitializer()));
  const Reg Length = New.isArray() && New.getArraySize()
                         ? value(*New.getArraySize())
                         : B.integer(1);
  if (!New.isArray() && New.getInitializer())
    B.builtin(Builtin::Own, value(New.getInitializer()));
  const Reg Made = B.builtin(Builtin::Allocate, Length, Storage::Heap,
                             New.getInitializer() ? 0 : ir::Garbage,
                             sizeOf(Type, Unit.Context));
  return New.isArray() && New.getInitializer() &&
                 isa<InitListExpr>(New.getInitializer()) &&
                 sizeOf(Type, Unit.Context) > 1
             ? B.unknown(value(New.getInitializer()))
             : Made;
}

Reg Lowering::lambda(const LambdaExpr &Lambda) {
  ir::Op Closure;
  Closure.Code = ir::Opcode::Function;
  SmallVector<const ValueDecl *> Captured;
  for (const LambdaCapture &Each : Lambda.captures()) {
    if (Each.capturesThis()) {
      Captured.push_back(nullptr);
      Closure.Args.push_back(spill(self()));
    } else if (Each.capturesVariable()) {
      const ValueDecl *Variable = Each.getCapturedVar();
      const auto *Own = dyn_cast<VarDecl>(Variable);
      if (Own && Own->isInitCapture())
        B.store(B.variable(declare(*Own)),
                initialValue(Own->getType(), Own->getInit()));
      if (!Variables.contains(Variable))
        continue;
      Captured.push_back(Variable);
      const Reg Cell = B.variable(Variables[Variable]);
      Fn.Variables[Variables[Variable]].Captured = true;
      const QualType Type = Variable->getType().isNull()
                                ? QualType()
                                : Variable->getType().getNonReferenceType();
      Closure.Args.push_back(Each.getCaptureKind() == LCK_ByRef
                                 ? Cell
                                 : spill(copyAs(Type, B.load(Cell))));
    }
    // A copy lives in the unnamed variable that was just added.
    Fn.Variables.back().Captured |= Fn.Variables.back().Name.empty();
  }

  const FunctionDecl *Body = Lambda.getCallOperator();
  if (const FunctionTemplateDecl *Generic =
          Body->getDescribedFunctionTemplate())
    for (const FunctionDecl *Instance : Generic->specializations())
      if (Instance->hasBody()) {
        Body = Instance;
        break;
      }
  // A cleanup is lowered more than once, and any lambda in it too.
  Closure.Name = Unit.keyOf(*Body);
  if (!Unit.Result.find(Closure.Name)) {
    ir::Function &Inner = Unit.declare(*Body, Closure.Name);
    Inner.Name = Fn.Name;
    Lowering Nested(Unit, Inner);
    Nested.EnclosingClass = EnclosingClass;
    Nested.OuterNesting = OuterNesting + Nesting;
    if (Nested.OuterNesting < ir::MaxNesting)
      Nested.lowerFunction(*Body, Captured);
    else
      Nested.B.finish();
  }
  return B.emit(std::move(Closure));
}

} // namespace cujit::cxx
