// The beginning and end of variables, arrays and class objects.
#include "lib/api/Hints.h"
#include "lib/cxx/Lowering.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace cujit::cxx {

using ir::Builtin;
using ir::Reg;
using ir::Storage;

/// Longer initialiser lists are data, and their elements are not followed.
static constexpr unsigned MaxListedElements = 128;

Reg Lowering::onSequence(Builtin Which, QualType Type, ArrayRef<Reg> Args,
                         uint16_t Flags) {
  const Shape Kind = shapeOf(Type);
  const bool IsText = Kind == Shape::String || Kind == Shape::View ||
                      Kind == Shape::StringStream;
  return B.builtin(Which, Args, storageOf(Kind), Flags,
                   IsText ? 1 : sizeOf(elementType(Type), Unit.Context));
}

unsigned Lowering::declare(const ValueDecl &Declared) {
  const StringRef Name = Declared.getIdentifier() ? Declared.getName() : "";
  // The parts of a structured binding that did not parse have no type.
  if (Declared.getType().isNull())
    Visible.erase(Name);
  else
    Visible[Name] = &Declared;
  return Variables[&Declared] = B.addVariable(Name);
}

void Lowering::destroy(Reg Object, QualType Type) {
  const CXXRecordDecl *Class = !Type.isNull() && shapeOf(Type) == Shape::Record
                                   ? Type->getAsCXXRecordDecl()
                                   : nullptr;
  B.named(Builtin::Destroy, Class ? Unit.requestDestructor(*Class) : "",
          Object);
}

static bool needsDestroying(QualType Type) {
  const Shape Kind = shapeOf(Type);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return !Type->isReferenceType() &&
         (llvm::is_contained(
              {Shape::String, Shape::Vector, Shape::StdArray, Shape::Array},
              Kind) ||
          (Kind == Shape::Record && Class && Class->hasDefinition() &&
           !Class->hasTrivialDestructor()));
}

void Lowering::disownAtScopeEnd(unsigned Variable) {
  B.pushCleanup([this, Variable] {
    B.builtin(Builtin::Disown, B.load(B.variable(Variable)));
  });
}

void Lowering::destroyAtScopeEnd(unsigned Variable, QualType Type) {
  releaseAtScopeEnd(Type);
  if (!Type->isReferenceType() && shapeOf(Type) == Shape::Owner)
    disownAtScopeEnd(Variable);
  if (!needsDestroying(Type))
    return;
  ir::Span End = OpenBlocks.empty() ? B.Here : OpenBlocks.back().first;
  End.Begin = End.End - (End.End != 0);
  B.pushCleanup([this, Variable, Type, End] {
    B.Here = End;
    destroy(B.load(B.variable(Variable)), Type);
  });
}

void Lowering::bindParts(const VarDecl &Declared) {
  const auto *Whole = dyn_cast<DecompositionDecl>(&Declared);
  if (!Whole || shapeOf(Declared.getType()) == Shape::Record)
    return;
  for (const auto &[Index, Part] : llvm::enumerate(Whole->bindings())) {
    const Reg Element =
        B.builtin(Builtin::Item,
                  {B.load(B.variable(Variables[&Declared])), B.integer(Index)});
    const bool IsScalarReference = !Part->getType().isNull() &&
                                   Part->getType()->isReferenceType() &&
                                   !isObject(Part->getType());
    B.store(B.variable(declare(*Part)),
            IsScalarReference ? spill(Element) : Element);
  }
}

void Lowering::define(const VarDecl &Declared) {
  if (Declared.hasGlobalStorage()) {
    Visible[Declared.getName()] = &Declared;
    // A static initialiser runs once for the process, and may do real work.
    if (isa_and_nonnull<CallExpr>(Declared.getInit()
                                      ? Declared.getInit()->IgnoreImplicit()
                                      : nullptr))
      B.unknown(value(Declared.getInit()));
    return;
  }
  const QualType Type = Declared.getType();
  const llvm::SaveAndRestore Place(B.Here,
                                   Source.span(Declared.getSourceRange()));
  Reg Initial = ir::NoReg;
  if (Declared.isInvalidDecl())
    Initial =
        Declared.getInit() ? B.unknown(value(Declared.getInit())) : B.unknown();
  else
    Initial = initialValue(Type, Declared.getInit());
  const unsigned Variable = declare(Declared);
  B.store(B.variable(Variable), Initial);
  if (Declared.hasAttrs() && Declared.hasAttr<CleanupAttr>()) {
    B.builtin(Builtin::Own, B.variable(Variable));
    disownAtScopeEnd(Variable);
  }
  if (!Declared.isInvalidDecl())
    destroyAtScopeEnd(Variable, Type);
  bindParts(Declared);
}

Reg Lowering::initialValue(QualType Type, const Expr *Init) {
  const Shape Kind = shapeOf(Type);
  if (Type->isReferenceType())
    return bindTo(Type, Init);
  if (Kind == Shape::Array || Kind == Shape::StdArray)
    return array(Type, Init);
  if (const auto *Parens = dyn_cast_or_null<ParenListExpr>(Init))
    return construct(
        Type,
        SmallVector<const Expr *>(const_cast<ParenListExpr *>(Parens)->exprs()),
        nullptr);
  // Where an argument has an error, no constructor is chosen.
  if (const auto *Broken = dyn_cast_or_null<RecoveryExpr>(Init);
      Broken && isObject(Kind) && !callIn(*Init, Source))
    return B.builtin(Builtin::Unknown, values(Broken->subExpressions()),
                     Storage::Unknown, ir::Unparsed);
  if (Init)
    return value(Init);
  if (Kind == Shape::Scalar)
    return B.builtin(Builtin::Uninitialised);
  return construct(Type, {}, nullptr);
}

/// The bytes of a char array's initialiser, if they are all constants.
static std::optional<std::string> constantBytes(const Expr &Init,
                                                const ASTContext &Context) {
  if (const auto *Text = dyn_cast<StringLiteral>(Init.IgnoreParenImpCasts()))
    return Text->getBytes().str();
  const auto *List = dyn_cast<InitListExpr>(&Init);
  if (!List)
    return std::nullopt;
  if (List->isStringLiteralInit())
    return constantBytes(*List->getInit(0), Context);
  std::string Bytes;
  for (const Expr *Element : List->inits()) {
    Expr::EvalResult Byte;
    if (!Element || Element->isValueDependent() ||
        !Element->EvaluateAsInt(Byte, Context))
      return std::nullopt;
    Bytes += static_cast<char>(Byte.Val.getInt().getExtValue());
  }
  return Bytes;
}

Reg Lowering::array(QualType Type, const Expr *Written) {
  const Expr *Init = Written ? Written->IgnoreImplicit() : nullptr;
  if (const auto *Default = dyn_cast_or_null<CXXDefaultInitExpr>(Init))
    Init = Default->getExpr()->IgnoreImplicit();
  const auto *List = dyn_cast_or_null<InitListExpr>(Init);
  if (List && shapeOf(Type) == Shape::StdArray && List->getNumInits() == 1 &&
      List->getInit(0)->getType()->isArrayType())
    List = dyn_cast<InitListExpr>(Init = List->getInit(0));
  const QualType Element = elementType(Type);
  const std::optional<int64_t> Length = fixedLength(Type, Unit.Context);
  const uint16_t Flags = Type.isConstant(Unit.Context) ? ir::ReadOnly : 0;
  const bool HoldsBytes = !Element.isNull() && !isObject(Element) &&
                          sizeOf(Element, Unit.Context) == 1;

  if (auto Bytes = HoldsBytes && Init && Length
                       ? constantBytes(*Init, Unit.Context)
                       : std::nullopt) {
    ir::Op Text;
    Text.Code = ir::Opcode::Text;
    Text.Kind = Storage::Array;
    Text.Flags = Flags;
    Text.Number = *Length;
    Text.Name = std::move(*Bytes);
    if (static_cast<int64_t>(Text.Name.size()) < *Length)
      Text.Name += '\0';
    return B.emit(std::move(Text));
  }
  if (List && List->getNumInits() > 0 &&
      List->getNumInits() <= MaxListedElements &&
      shapeOf(Element) != Shape::Record && !HoldsBytes) {
    const Reg Made =
        onSequence(Builtin::Gather, Type, values(List->inits()), Flags);
    if (Length && *Length != List->getNumInits())
      B.builtin(Builtin::Resize, {Made, B.integer(*Length)});
    return Made;
  }
  if (List && List->getNumInits() <= MaxListedElements)
    B.builtin(Builtin::Unknown, values(List->inits()), Storage::Unknown,
              ir::System);
  else if (Init && !List && !isa<CXXConstructExpr, ImplicitValueInitExpr>(Init))
    return value(Init);
  if (Length)
    return onSequence(Builtin::Allocate, Type, B.integer(*Length), Flags);
  if (const VariableArrayType *Variable =
          Unit.Context.getAsVariableArrayType(Type))
    return onSequence(Builtin::Allocate, Type, value(Variable->getSizeExpr()),
                      Flags);
  return onSequence(Builtin::Allocate, Type, {}, Flags);
}

/// Null for a variable whose value other code may have set.
Reg Lowering::staticObject(const VarDecl &Declared) {
  const VarDecl *Definition = &Declared;
  const Expr *Init = Declared.getAnyInitializer(Definition);
  const QualType Type = (Definition ? Definition : &Declared)->getType();
  const Shape Kind = shapeOf(Type);
  if (Declared.isInvalidDecl() || Type->isReferenceType() ||
      Initialising.contains(&Declared))
    return ir::NoReg;
  const bool IsSequence =
      llvm::is_contained({Shape::Array, Shape::StdArray, Shape::String,
                          Shape::View, Shape::Vector},
                         Kind);
  const bool IsConstant =
      Type.isConstant(Unit.Context) || Type.isConstQualified();
  const Expr *Plain = Init ? Init->IgnoreParenCasts() : nullptr;
  const bool NamesText = isa_and_nonnull<StringLiteral>(Plain) &&
                         Type->isPointerType() &&
                         (IsConstant || elementType(Type).isConstQualified());
  const bool NamesFunction = isa_and_nonnull<CallExpr, DeclRefExpr>(Plain) &&
                             Type->isFunctionPointerType() &&
                             (IsConstant || Declared.isStaticLocal());
  const bool IsFixedPointer = NamesText || NamesFunction;
  if (!IsSequence && !IsFixedPointer)
    return ir::NoReg;

  Reg First = ir::NoReg;
  {
    const llvm::SaveAndRestore Place(
        B.Here,
        Source.span((Definition ? Definition : &Declared)->getSourceRange()));
    const llvm::SaveAndRestore Outer(Temporaries, {});
    Initialising.insert(&Declared);
    // A table that is spelled out is seldom changed, const or not.
    const auto *List = dyn_cast_or_null<InitListExpr>(Plain);
    const bool IsTable =
        Kind == Shape::Array && List &&
        (List->getNumInits() > 1 || elementType(Type)->isPointerType());
    if (Init && (IsConstant || IsFixedPointer || IsTable))
      First = initialValue(Type, Init);
    else
      First = Kind == Shape::Array || Kind == Shape::StdArray
                  ? array(Type, nullptr)
                  : onSequence(Builtin::Allocate, Type, {});
    Initialising.erase(&Declared);
  }
  ir::Op Once;
  Once.Which = Builtin::Once;
  Once.Name = globalName(Declared);
  Once.Args = {First};
  Once.Flags = (IsConstant ? ir::ReadOnly : 0) |
               (Declared.getTLSKind() != VarDecl::TLS_None ? ir::PerThread : 0);
  return B.emit(std::move(Once));
}

Reg Lowering::initialiserList(const InitListExpr &List) {
  const QualType Type = List.getType();
  const Shape Kind = shapeOf(Type);
  if (Kind == Shape::Array || Kind == Shape::StdArray)
    return array(Type, &List);
  const RecordDecl *Class =
      Kind == Shape::Record ? Type->getAsRecordDecl() : nullptr;
  if (Type->isVoidType() || (isObject(Kind) && !Class))
    return B.builtin(Builtin::Unknown, values(List.inits()), Storage::Unknown,
                     ir::System);
  if (!Class || List.isTransparent())
    return List.getNumInits() ? value(List.getInit(0)) : B.integer(0);

  const Reg Object = B.named(Builtin::NewObject, "");
  Exprs Inits = List.inits();
  if (const auto *Derived = dyn_cast<CXXRecordDecl>(Class))
    for (unsigned I = 0; I < Derived->getNumBases() && !Inits.empty();
         ++I, Inits = Inits.drop_front())
      B.builtin(Builtin::CopyObject, {Object, value(Inits.front())});
  // Default member initialisers refer to the object as `this`.
  const unsigned Self = B.addVariable();
  B.store(B.variable(Self), Object);
  for (const auto &[Field, Init] : llvm::zip(Class->fields(), Inits)) {
    const llvm::SaveAndRestore This(
        ThisVariable,
        isa_and_nonnull<CXXDefaultInitExpr>(Init) ? Self : ThisVariable);
    if (!Class->isUnion())
      B.store(B.field(Object, Field->getName()),
              initialValue(Field->getType(), Init));
  }
  return Object;
}

Reg Lowering::temporary(const Expr &Made) {
  const Reg Object = value(&Made);
  const Shape Kind = shapeOf(Made.getType());
  if (Kind == Shape::String || Kind == Shape::Owner) {
    const unsigned Variable = B.addVariable();
    Temporaries.emplace_back(Variable, Kind == Shape::Owner ? Builtin::Disown
                                                            : Builtin::Destroy);
    B.store(B.variable(Variable), Object);
  } else if (Kind == Shape::Record && needsDestroying(Made.getType())) {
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
  return B.spanned(onSequence(Builtin::Convert,
                              Element.isNull() ? E->getType() : Element,
                              Original),
                   B.spanOf(Original));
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
  case Shape::Tuple: {
    if (Args.size() == 1 && shapeOf(Args[0]->getType()) == Shape::Tuple)
      return value(Args[0]);
    SmallVector<Reg> Parts;
    for (const Expr *Arg : Args)
      Parts.push_back(owned({}, Arg));
    return Args.empty() ? B.unknown()
                        : B.builtin(Builtin::Gather, Parts, Storage::Tuple);
  }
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
    lower(New.getInitializer());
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
      Closure.Args.push_back(
          Each.getCaptureKind() == LCK_ByRef ? Cell : spill(B.load(Cell)));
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

void Lowering::initialiseMembers(const CXXConstructorDecl &Constructor) {
  for (const CXXCtorInitializer *Each : Constructor.inits()) {
    const ir::Span Where = Source.span(Each->getSourceRange());
    const llvm::SaveAndRestore Place(B.Here, Where.isValid() ? Where : B.Here);
    fullExpression([&] {
      const Expr *Init = Each->getInit();
      if (const FieldDecl *Field = Each->getAnyMember()) {
        const Reg Initial = initialValue(Field->getType(), Init);
        return B.store(B.field(self(), Field->getName()), Initial);
      }
      if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Init)) {
        ir::Op Forward;
        Forward.Code = ir::Opcode::Call;
        Forward.Name = Unit.request(*Inherited->getConstructor());
        for (unsigned I = 0; I < Fn.Parameters; ++I)
          Forward.Args.push_back(B.load(B.variable(I)));
        B.emit(std::move(Forward));
        return;
      }
      if (shapeOf(Init->getType()) == Shape::Span) {
        const Reg Start = value(Init);
        return B.store(spanBase(self()), Start);
      }
      if (const auto *Base = dyn_cast<CXXConstructExpr>(Init->IgnoreImplicit()))
        construct(Base->getType(),
                  ArrayRef(Base->getArgs(), Base->getNumArgs()), Base, self());
      else
        B.unknown({self(), value(Init)});
    });
  }
}

void Lowering::destroyMembers(const CXXRecordDecl &Class) {
  const SmallVector<const FieldDecl *> Fields(Class.fields());
  for (const FieldDecl *Field : llvm::reverse(Fields))
    if (needsDestroying(Field->getType()))
      destroy(B.load(B.field(self(), Field->getName())), Field->getType());
  for (const CXXBaseSpecifier &Base : llvm::reverse(Class.bases()))
    if (needsDestroying(Base.getType()) &&
        shapeOf(Base.getType()) == Shape::Record)
      destroy(self(), Base.getType());
}

} // namespace cujit::cxx
