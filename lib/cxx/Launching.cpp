#include "lib/cxx/Launching.h"
#include "lib/kernel/Pointee.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace cujit::cxx {

using kernel::Pointee;

static constexpr size_t MaxFields = 64;

static bool anyTypedef(QualType Written,
                       llvm::function_ref<bool(const TypedefNameDecl &)> Test) {
  while (const auto *Alias = Written->getAs<TypedefType>()) {
    if (Test(*Alias->getDecl()))
      return true;
    Written = Alias->desugar();
  }
  return false;
}

static bool isDevicePointer(QualType Written) {
  return anyTypedef(Written, [](const TypedefNameDecl &Alias) {
    return Alias.getName() == "CUdeviceptr";
  });
}

/// Clang puts `int` in place of a type that it does not know.
static bool isSound(QualType Written) {
  return !Written.isNull() && !Written->isDependentType() &&
         !Written->containsErrors() && !Written->isUndeducedType() &&
         !anyTypedef(Written, [](const TypedefNameDecl &Alias) {
           return Alias.isInvalidDecl();
         });
}

/// Whether Clang has seen all that the layout of \p Written depends on.
static bool canLayOut(QualType Written, Places &Source) {
  if (!isSound(Written) || Written->isIncompleteType() ||
      !Written->isObjectType() || !Written->isConstantSizeType())
    return false;
  if (const ArrayType *Array = Written->getAsArrayTypeUnsafe())
    return canLayOut(Array->getElementType(), Source);
  const RecordDecl *Record = Written->getAsRecordDecl();
  if (!Record)
    return true;
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return !Record->isInvalidDecl() && !(Class && Class->getNumBases()) &&
         !Source.hasError(Source.span(Record->getSourceRange())) &&
         llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
           return !Field->isInvalidDecl() &&
                  canLayOut(Field->getType(), Source);
         });
}

static kernel::Type typeOf(QualType Written, const ASTContext &Context,
                           Places &Source) {
  if (isSound(Written) && Written->isVoidType())
    return {kernel::Type::Void};
  if (!canLayOut(Written, Source))
    return {};
  const TypeInfoChars Layout = Context.getTypeInfoInChars(Written);
  const auto Size = static_cast<unsigned>(Layout.Width.getQuantity());
  if (Written->isPointerType() || Written->isNullPtrType() ||
      isDevicePointer(Written))
    return kernel::Type::pointer();
  if (Written->isBooleanType())
    return kernel::Type::boolean();
  if (Written->isIntegralOrEnumerationType())
    return kernel::Type::integer(Size,
                                 Written->isSignedIntegerOrEnumerationType());
  if (Written->isRealFloatingType() && Size <= 8)
    return kernel::Type::floating(Size);
  if (Written->isRecordType() || Written->isArrayType())
    return {kernel::Type::Record, Size,
            static_cast<unsigned>(Layout.Align.getQuantity())};
  return {};
}

static Pointee::Field fieldOf(QualType Written, unsigned Offset,
                              const ASTContext &Context, Places &Source) {
  Pointee::Field Made{Offset, typeOf(Written, Context, Source), {}};
  if (Made.Own.isKnown() && Written->isPointerType() &&
      !Written->getPointeeType()->isRecordType())
    Made.Target = typeOf(Written->getPointeeType(), Context, Source);
  return Made;
}

/// An array or a union stays whole: it may be padding, or hold anything.
static void flatten(QualType Written, unsigned Offset, Pointee &Into,
                    const ASTContext &Context, Places &Source) {
  const RecordDecl *Record = Written->getAsRecordDecl();
  if (Into.Fields.size() >= MaxFields)
    return;
  if (!Record || Record->isUnion() || Source.isSystem(Record->getLocation()) ||
      llvm::any_of(Record->fields(),
                   [](const FieldDecl *Field) { return Field->isBitField(); }))
    return Into.Fields.push_back(fieldOf(Written, Offset, Context, Source));
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(Record);
  for (const FieldDecl *Field : Record->fields())
    flatten(Field->getType(),
            Offset + (Layout.getFieldOffset(Field->getFieldIndex()) / 8), Into,
            Context, Source);
}

/// Looks through the casts that change only how bits are typed.
static const Expr &withoutCasts(const Expr &E) {
  const Expr *Inner = E.IgnoreParens();
  while (const auto *Cast = dyn_cast<CastExpr>(Inner)) {
    if (!llvm::is_contained({CK_BitCast, CK_NoOp, CK_IntegralCast},
                            Cast->getCastKind()))
      break;
    Inner = Cast->getSubExpr()->IgnoreParens();
  }
  return *Inner;
}

static const Expr *operandOfAddress(const Expr &Pointer) {
  const auto *Unary = dyn_cast<UnaryOperator>(&withoutCasts(Pointer));
  return Unary && Unary->getOpcode() == UO_AddrOf
             ? Unary->getSubExpr()->IgnoreParens()
             : nullptr;
}

/// Whether an object of that expression's type is what lies at its address. An
/// element of an array of bytes or words may be a slot for any value.
static bool holdsItsType(const Expr &Object) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Object))
    return !Name->getDecl()->isInvalidDecl() &&
           !Object.getType()->isArrayType();
  if (const auto *Member = dyn_cast<MemberExpr>(&Object)) {
    const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
    return Field && !Field->isInvalidDecl() && !Field->getParent()->isUnion() &&
           !Object.getType()->isArrayType();
  }
  return isDevicePointer(Object.getType()) ||
         Object.getType()->isRealFloatingType();
}

static std::optional<Pointee>
pointeeOf(const CastExpr &Cast, const ASTContext &Context, Places &Source) {
  if ((Cast.getCastKind() != CK_BitCast &&
       Cast.getCastKind() != CK_IntegralToPointer) ||
      !Cast.getType()->isVoidPointerType() || Cast.containsErrors())
    return std::nullopt;
  const Expr &Inner = withoutCasts(*Cast.getSubExpr());
  const QualType From = Inner.getType();
  if (!isSound(From))
    return std::nullopt;
  Pointee Result;
  if (Cast.getCastKind() == CK_IntegralToPointer) {
    // An integer as wide as a pointer may hold a host address.
    if (!isDevicePointer(From) &&
        !isDevicePointer(Cast.getSubExpr()->getType()) &&
        !(From->isIntegerType() && Context.getTypeSize(From) < 64))
      return std::nullopt;
    Result.Is = Pointee::Number;
    return Result;
  }
  const Expr *Object = operandOfAddress(Inner);
  if (!From->isPointerType() || From->isVoidPointerType() ||
      (!Object && From->getPointeeType()->isCharType()))
    return std::nullopt;
  const QualType Target = Object ? Object->getType() : From->getPointeeType();
  if (Object && !holdsItsType(*Object))
    return Result;
  Result.Is = Object ? Pointee::Address : Pointee::Pointer;
  Result.Whole = fieldOf(Target, 0, Context, Source);
  if (Result.Whole.Own.Is == kernel::Type::Record)
    flatten(Target, 0, Result, Context, Source);
  return Result;
}

/// The automatic variable whose address, or whose field's, \p Pointer takes.
static const VarDecl *localBehind(const Expr &Pointer) {
  const Expr *Object = operandOfAddress(Pointer);
  while (const auto *Member = dyn_cast_or_null<MemberExpr>(Object)) {
    if (Member->isArrow() || !isa<FieldDecl>(Member->getMemberDecl()) ||
        Member->getMemberDecl()->getType()->isReferenceType())
      return nullptr;
    Object = Member->getBase()->IgnoreParens();
  }
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(Object);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && Variable->hasLocalStorage() &&
                 !Variable->getType()->isReferenceType() &&
                 !Name->refersToEnclosingVariableOrCapture()
             ? Variable
             : nullptr;
}

static ir::Span blockOf(const VarDecl &Variable, const Surroundings &Around) {
  const ir::Span Declared = Around.Source.span(Variable.getLocation());
  if (!Around.Function.contains(Declared))
    return {};
  ir::Span Innermost = Around.Function;
  for (const auto &[Block, Mark] : Around.Blocks) {
    if (!Block.contains(Declared))
      return Variable.isCXXForRangeDecl() && Innermost.contains(Block)
                 ? Block
                 : Innermost;
    Innermost = Block;
  }
  return Innermost;
}

ir::Reg withPointee(ir::Builder &B, ir::Reg Result, const CastExpr &Cast,
                    const Surroundings &Around) {
  const std::optional<Pointee> Target =
      pointeeOf(Cast, Around.Context, Around.Source);
  if (!Target)
    return Result;
  const ir::Reg Typed = B.named(ir::Builtin::Typed, Target->encode(), Result);
  if (const VarDecl *Variable = localBehind(*Cast.getSubExpr()))
    B.lastOp().NameAt = blockOf(*Variable, Around);
  return Typed;
}

/// An escape is taken for one character, written at its backslash.
static void addCharacters(StringRef Token, const ir::Span &Whole,
                          std::vector<ir::Span> &Into) {
  auto Add = [&](size_t Begin, size_t End) {
    if (Begin < End && End <= Token.size())
      Into.push_back({Whole.Path, static_cast<unsigned>(Whole.Begin + Begin),
                      static_cast<unsigned>(Whole.Begin + End)});
  };
  const size_t Quote = Token.find('"');
  const bool IsRaw = Token.take_front(Quote).ends_with("R");
  size_t Begin = (IsRaw ? Token.find('(') : Quote) + 1;
  const StringRef Body = Token.take_front(Token.rfind(IsRaw ? ')' : '"'));
  for (size_t At = 0;
       (At = Body.find(IsRaw ? "\r\n" : "\\", Begin)) != StringRef::npos;) {
    const StringRef Rest = Body.substr(At + 1);
    const bool JoinsLines = Rest.starts_with("\n") || Rest.starts_with("\r\n");
    Add(Begin, At + (JoinsLines ? 0 : 1));
    Begin = At + (IsRaw ? 1 : 2) + (Rest.starts_with("\r\n") ? 1 : 0);
  }
  Add(Begin, Body.size());
}

std::vector<ir::Span> spansOfCharacters(const Expr &Literal,
                                        const ASTContext &Context,
                                        Places &Source) {
  const auto *Text = dyn_cast<StringLiteral>(Literal.IgnoreParenImpCasts());
  if (!Text || Text->getCharByteWidth() != 1 ||
      !(Text->getBytes().contains("__global__") ||
        (Text->getBytes().contains('{') && Text->getBytes().contains(')'))))
    return {};
  std::vector<ir::Span> Spans;
  for (unsigned I = 0; I < Text->getNumConcatenated(); ++I) {
    const SourceLocation Token =
        Context.getSourceManager().getSpellingLoc(Text->getStrTokenLoc(I));
    const ir::Span Whole = Source.span({Token, Token});
    if (Whole.isValid())
      addCharacters(Source.text(Whole), Whole, Spans);
  }
  size_t Count = 0;
  for (const ir::Span &Each : Spans)
    Count += Each.End - Each.Begin;
  if (Count != Text->getByteLength())
    Spans.clear();
  return Spans;
}

ir::Reg literal(ir::Builder &B, const StringLiteral &Text,
                const ASTContext &Context, Places &Source) {
  const ir::Reg Made = B.text(Text.getBytes(), ir::Storage::Literal);
  B.lastOp().ArgSpans = spansOfCharacters(Text, Context, Source);
  return Made;
}

} // namespace cujit::cxx
