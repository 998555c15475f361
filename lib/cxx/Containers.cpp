// The methods and operators of standard classes, as builtins.
#include "lib/api/Hints.h"
#include "lib/api/Names.h"
#include "lib/cxx/Lowering.h"
#include "lib/models/Groups.h"
#include "lib/models/Recipe.h"

using namespace clang;

namespace cujit::cxx {

using ir::Builtin;
using ir::Operator;
using ir::Reg;
using ir::Storage;

/// The type that the object was written with, before any cast to a base.
static QualType writtenType(const Expr *Object, bool ThroughPointer = false) {
  const QualType Type = Object->IgnoreParenImpCasts()->getType();
  return ThroughPointer && Type->isPointerType() ? Type->getPointeeType()
                                                 : Type;
}

static ArrayRef<const Expr *> writtenArguments(const CallSite &Call) {
  return ArrayRef<const Expr *>(Call.Args).take_until(
      [](const Expr *Arg) { return isa<CXXDefaultArgExpr>(Arg); });
}

static bool isStream(const Expr *E) {
  const RecordDecl *Class = writtenType(E)->getAsRecordDecl();
  return Class &&
         api::hints(api::Hint::Stream, api::lastWord(Class->getName())) &&
         shapeOf(writtenType(E)) != Shape::Record;
}

/// One character is text of length one, not a number.
Reg Lowering::textPart(const Expr *E) {
  if (const auto *Character =
          dyn_cast<CharacterLiteral>(E->IgnoreParenImpCasts()))
    return B.text(std::string(1, static_cast<char>(Character->getValue())),
                  Storage::String);
  if (referenceIn(*E, Source).Name == "endl")
    return B.text("\n", Storage::String);
  const Reg Part = value(E);
  const QualType Type = E->getType();
  const bool IsText = isCharPointer(Type) || isObject(Type) ||
                      (Type->isIntegerType() && !Type->isCharType());
  return IsText ? Part : B.builtin(Builtin::Inspect);
}

Reg Lowering::streamOut(const Expr *Stream, const Expr *Shown) {
  const Reg Target = value(Stream);
  const Storage Kind = shapeOf(writtenType(Stream)) == Shape::FileStream
                           ? Storage::File
                           : Storage::Unknown;
  return B.builtin(Builtin::Write, {Target, textPart(Shown)}, Kind, ir::Shared);
}

std::optional<Lowering::Operand>
Lowering::libraryOperator(const CallSite &Call) {
  SmallVector<const Expr *, 4> Operands(Call.Args);
  if (Call.Callee.Object)
    Operands.insert(Operands.begin(), Call.Callee.Object);
  if (Operands.size() != 2 ||
      (Call.Direct && !Source.isSystem(Call.Direct->getLocation())))
    return std::nullopt;
  if (Call.Operator == OO_LessLess &&
      (isStream(Operands[0]) || Operands[0]->isTypeDependent()))
    return streamOut(Operands[0], Operands[1]);
  auto Either = [&](std::initializer_list<Shape> Shapes) {
    return llvm::any_of(Operands, [&](const Expr *E) {
      return llvm::is_contained(Shapes, shapeOf(writtenType(E)));
    });
  };
  const bool IsEquality =
      Call.Operator == OO_EqualEqual || Call.Operator == OO_ExclaimEqual;
  if (Either({Shape::String, Shape::View}) && !Either({Shape::Optional})) {
    if (Call.Operator == OO_Plus || Call.Operator == OO_Slash) {
      const Reg Left = textPart(Operands[0]);
      return B.builtin(Builtin::Concatenate, {Left, textPart(Operands[1])},
                       Storage::String);
    }
    if (IsEquality)
      return operate(Call.Operator == OO_EqualEqual ? BO_EQ : BO_NE,
                     B.builtin(Builtin::CompareText, values(Operands)),
                     B.integer(0));
  }
  const bool IsArithmetic =
      Call.Operator == OO_Plus || Call.Operator == OO_Minus;
  if ((Either({Shape::Owner, Shape::Iterator}) && IsEquality) ||
      (Either({Shape::Iterator}) && IsArithmetic)) {
    const auto Both = values(Operands);
    return operate(BinaryOperator::getOverloadedOpcode(Call.Operator), Both[0],
                   Both[1]);
  }
  return std::nullopt;
}

/// Smart pointers, optionals and iterators stand for what they hold.
std::optional<Lowering::Operand> Lowering::wrapperMethod(const CallSite &Call,
                                                         QualType Type) {
  const StringRef Name = Call.Callee.Name;
  const Expr *Object = Call.Callee.Object;
  const Shape Kind = shapeOf(Type);
  auto Cell = [&] {
    return Call.Callee.ThroughPointer ? value(Object) : address(Object);
  };
  auto Held = [&] {
    const Reg Inner =
        Call.Callee.ThroughPointer ? B.load(value(Object)) : value(Object);
    return Kind == Shape::Owner
               ? B.spanned(B.builtin(Builtin::Reach, Inner), B.spanOf(Inner))
               : Inner;
  };
  if (isa_and_nonnull<CXXConversionDecl>(Call.Direct) || Name == "has_value") {
    if (Kind == Shape::Callable && !Call.Whole->getType()->isBooleanType())
      return Held();
    const Reg Tested = Held();
    return B.binary(Operator::NotEqual, Tested,
                    Kind == Shape::Optional ? B.none() : B.integer(0));
  }
  if (Call.Operator == OO_Equal || Name == "reset") {
    const bool Clears =
        Call.Args.empty() || isa<CXXDefaultArgExpr>(Call.Args[0]);
    const Reg New = Clears ? construct(Type, {}, nullptr)
                           : construct(Type, Call.Args, nullptr);
    const Reg Target = Cell();
    if (Kind == Shape::Owner)
      B.builtin(Builtin::Disown, B.load(Target));
    B.store(Target, New);
    return at(Target);
  }
  if (Kind == Shape::Callable)
    return std::nullopt;
  if (Call.Operator == OO_Arrow || models::isIn(models::Group::GivesHeld, Name))
    return Held();
  if (Call.Operator == OO_Star && Kind == Shape::Optional)
    return at(Cell());
  if (Call.Operator == OO_Star)
    return Kind == Shape::Iterator ? at(Held())
                                   : dereference(Held(), elementType(Type));
  if (Call.Operator == OO_Subscript && Call.Args.size() == 1) {
    const Reg Start = B.builtin(Builtin::Data, Held());
    return at(B.binary(Operator::Add, Start, value(Call.Args[0])));
  }
  SmallVector<Reg, 4> Touched = values(Call.Args);
  Touched.push_back(Cell());
  return B.builtin(Builtin::Unknown, Touched, Storage::Unknown, ir::System);
}

std::optional<Reg> Lowering::modelledMethod(StringRef Class,
                                            const CallSite &Call, Storage Kind,
                                            int64_t ElementSize) {
  const Exprs Args = writtenArguments(Call);
  auto Evaluate = [&](size_t Position) {
    return value(Position == 0 ? Call.Callee.Object : Args[Position - 1]);
  };
  return models::lowerCall({(Class + Call.Callee.Name).str(), Args.size() + 1,
                            Evaluate, nullptr, Kind, ElementSize},
                           B);
}

/// The methods that make an element or a sequence of their arguments.
std::optional<Lowering::Operand> Lowering::changeSequence(const CallSite &Call,
                                                          QualType Type) {
  const StringRef Name = Call.Callee.Name;
  const Exprs Args = writtenArguments(Call);
  const bool IsString = shapeOf(Type) == Shape::String;
  auto Apply = [&](Builtin Which, ArrayRef<Reg> Rest) {
    SmallVector<Reg, 4> All{value(Call.Callee.Object)};
    llvm::append_range(All, Rest);
    return onSequence(Which, Type, All);
  };
  const QualType Element = elementType(Type);
  const bool MakesSequence =
      shapeOf(Element) == Shape::String || shapeOf(Element) == Shape::Vector;
  if (Name == "emplace_back" && (MakesSequence || Args.size() == 1)) {
    const Reg Made = MakesSequence
                         ? constructSequence(Element, Args, /*Moves=*/false)
                         : owned(Element, Args[0]);
    Apply(Builtin::Push, Made);
    return isObject(Element) ? Operand(Made) : at(spill(Made));
  }
  if (Name == "push_back" && Args.size() == 1)
    return Apply(Builtin::Push, owned(Element, Args[0]));
  if (Args.empty() || shapeOf(Type) == Shape::Dependent)
    return std::nullopt;
  if (IsString && (Name == "append" || Call.Operator == OO_PlusEqual ||
                   Call.Operator == OO_SlashEqual))
    return Apply(Builtin::Append,
                 Args.size() == 1
                     ? textPart(Args[0])
                     : constructSequence(Type, Args, /*Moves=*/false));
  const auto Position = callIn(*Args[0]->IgnoreUnlessSpelledInSource(), Source);
  if (Name == "insert" && Position && Position->Callee.Name == "end" &&
      (Args.size() == 3 || shapeOf(Args.back()->getType()) == Shape::Vector))
    return Apply(Builtin::Append,
                 constructSequence(Type, Args.drop_front(), /*Moves=*/false));
  if (Name == "assign" ||
      (Call.Operator == OO_Equal && !Args[0]->getType()->isCharType())) {
    if (shapeOf(Type) == Shape::StdArray)
      return std::nullopt;
    return Apply(Builtin::Assign, constructSequence(Type.getUnqualifiedType(),
                                                    Args, Args[0]->isXValue()));
  }
  return std::nullopt;
}

std::optional<Lowering::Operand> Lowering::sequenceMethod(const CallSite &Call,
                                                          QualType Type) {
  const StringRef Name = Call.Callee.Name;
  const Expr *Object = Call.Callee.Object;
  const Shape Kind = shapeOf(Type);
  const bool IsString = Kind == Shape::String;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.Direct);
  // A const method leaves a copy-on-write string shared.
  const uint16_t PointerFlags =
      (Method && Method->isConst() ? ir::Shared : 0) |
      (IsString && Name == "data" && Type.isConstQualified() ? ir::ReadOnly
                                                             : 0);
  const int64_t ElementSize = IsString || Kind == Shape::View
                                  ? 1
                                  : sizeOf(elementType(Type), Unit.Context);
  std::optional<Reg> Known;
  if (IsString)
    Known = modelledMethod("string::", Call, storageOf(Kind));
  if (!Known)
    Known = modelledMethod("vector::", Call, storageOf(Kind), ElementSize);
  if (Known) {
    if (B.lastOp().Which == Builtin::Data)
      B.lastOp().Flags |= PointerFlags;
    return *Known;
  }

  const bool Indexes =
      (Call.Operator == OO_Subscript || Name == "at") && Call.Args.size() == 1;
  if ((Indexes || isOneOf(Name, {"front", "back"})) &&
      Kind != Shape::Dependent) {
    if (!IsString && isObject(elementType(Type))) {
      const Reg Sequence = value(Object);
      return onSequence(Builtin::Item, Type,
                        {Sequence, Indexes
                                       ? value(Call.Args[0])
                                       : B.integer(Name == "back" ? -1 : 0)});
    }
    if (Name == "back")
      return at(B.binary(Operator::Subtract,
                         onSequence(Builtin::End, Type, value(Object)),
                         B.integer(1)));
    const Reg First =
        onSequence(Builtin::Data, Type, value(Object), PointerFlags);
    return at(Indexes ? B.binary(Operator::Add, First, value(Call.Args[0]))
                      : First);
  }
  if (IsString && isa_and_nonnull<CXXConversionDecl>(Call.Direct))
    return shapeOf(Call.Whole->getType()) == Shape::View
               ? value(Object)
               : onSequence(Builtin::Convert, Type, value(Object));
  if (Method && Method->isConst() && (IsString || Kind == Shape::View)) {
    SmallVector<Reg, 4> Read = values(Call.Args);
    Read.push_back(value(Object));
    return B.named(Builtin::Derive, Name, Read);
  }
  return changeSequence(Call, Type);
}

std::optional<Lowering::Operand> Lowering::streamMethod(const CallSite &Call,
                                                        QualType Type) {
  const StringRef Name = Call.Callee.Name;
  const Shape Kind = shapeOf(Type);
  if (Name == "str" && Call.Args.empty() && Kind == Shape::StringStream)
    return onSequence(Builtin::Convert, Type, value(Call.Callee.Object));
  for (const StringRef Class : {"ostream::", "istream::"})
    if (const auto Known = modelledMethod(
            Class, Call,
            Kind == Shape::FileStream ? Storage::File : Storage::Unknown))
      return *Known;
  return std::nullopt;
}

std::optional<Lowering::Operand> Lowering::libraryMethod(const CallSite &Call) {
  const QualType Type =
      writtenType(Call.Callee.Object, Call.Callee.ThroughPointer);
  if (Call.Callee.Decl && !Call.Direct)
    return std::nullopt;
  if (Call.Callee.Name == "getBufferStart" && Call.Direct &&
      Call.Direct->getQualifiedNameAsString() ==
          "llvm::WritableMemoryBuffer::getBufferStart")
    return pointer(Call.Callee.Object);
  switch (shapeOf(Type)) {
  case Shape::Owner:
  case Shape::Optional:
  case Shape::Iterator:
  case Shape::Callable:
    return wrapperMethod(Call, Type);
  case Shape::String:
  case Shape::View:
  case Shape::Vector:
  case Shape::StdArray:
  case Shape::Span:
  case Shape::Dependent:
    return sequenceMethod(Call, Type);
  case Shape::Opaque:
    if (Call.Callee.Name == "lock" && Call.Whole->getType()->isVoidType())
      return B.builtin(Builtin::Lock);
    if (Call.Callee.Name == "unlock")
      return B.named(Builtin::Lock, "release");
    [[fallthrough]];
  case Shape::FileStream:
  case Shape::StringStream:
    return streamMethod(Call, Type);
  default:
    return std::nullopt;
  }
}

} // namespace cujit::cxx
