// The beginning and end of variables, arrays and class objects.
#include "lib/cxx/Launching.h"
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
  if (Declared.hasAttrs() && Declared.hasAttr<UnusedAttr>() &&
      Type->isEnumeralType())
    B.builtin(Builtin::Inspect, B.load(B.variable(Variable)));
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
    Text.ArgSpans = spansOfCharacters(*Init, Unit.Context, Source);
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
  if (const auto *Braces = dyn_cast_or_null<InitListExpr>(Plain);
      Braces && Type->isPointerType() && Braces->getNumInits() == 1)
    Plain = Braces->getInit(0)->IgnoreParenCasts();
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
              storedIn(Field, Init, initialValue(Field->getType(), Init)));
  }
  return Object;
}

void Lowering::initialiseMember(const CXXCtorInitializer &Each) {
  const Expr *Init = Each.getInit();
  if (const FieldDecl *Field = Each.getAnyMember()) {
    const Reg Initial =
        storedIn(Field, Init, initialValue(Field->getType(), Init));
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
    construct(Base->getType(), ArrayRef(Base->getArgs(), Base->getNumArgs()),
              Base, self());
  else
    B.unknown({self(), value(Init)});
}

void Lowering::initialiseMembers(const CXXConstructorDecl &Constructor) {
  for (const CXXCtorInitializer *Each : Constructor.inits()) {
    const ir::Span Where = Source.span(Each->getSourceRange());
    const llvm::SaveAndRestore Place(B.Here, Where.isValid() ? Where : B.Here);
    fullExpression([&] { initialiseMember(*Each); });
    // What is whole by then is destroyed if the rest of the constructor throws.
    const FieldDecl *Field = Each->getAnyMember();
    const QualType Type = Field ? Field->getType() : Each->getInit()->getType();
    if (!Type.isNull() && shapeOf(Type) == Shape::Record &&
        needsDestroying(Type))
      B.pushUnwinding([this, Field, Type] {
        destroy(Field ? B.load(B.field(self(), Field->getName())) : self(),
                Type);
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
