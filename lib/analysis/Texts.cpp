#include "lib/analysis/Texts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {

static constexpr size_t MaxKnownText = 2048;
/// CPython's compiler folds a repeated literal up to this many bytes.
static constexpr int64_t MaxFoldedBytes = 4096;

static std::string bounded(std::string Text) {
  if (Text.size() > MaxKnownText) {
    Text.resize(MaxKnownText);
    Text += ir::Hole;
  }
  return Text;
}

static Object emptyText(Storage Kind) {
  Object Text;
  Text.Kind = Kind;
  Text.ReadOnly = Text.isPythonText();
  Text.Length = 0;
  Text.Text.clear();
  return Text;
}

Value makeLiteral(Operation &X) {
  const StringRef Bytes = X.O.Name;
  Object Text = emptyText(X.O.Kind);
  Text.Length = static_cast<int64_t>(Bytes.size());
  Text.Text = bounded(Bytes.str());
  Text.SizedAt = &X.O;
  Text.ReadOnly |= X.O.has(ir::ReadOnly);
  if (Text.Kind == Storage::Literal) {
    Text.Length = *Text.Length + 1;
    Text.ReadOnly = true;
  } else if (Text.Kind == Storage::Array) {
    Text.Length = X.O.Number;
    Text.Unterminated = !Bytes.contains('\0');
    Text.Text = bounded(Bytes.split('\0').first.str());
  } else if (Text.Kind == Storage::Bytes) {
    Text.Shares = Sharing::Constant;
  }
  return X.make(std::move(Text));
}

Symbol textIdentity(const State &S, const Value &V) {
  const Object *O = S.objectOf(V);
  return O && (V.isNumber() || V.Amount == 0) ? O->SameAs : NoSymbol;
}

bool keepsTerminator(const State &S, const Object &O, const Term &Extent) {
  return O.Holds && !O.Holds->Binary && O.Holds->Terminated == true &&
         S.Known.proves(Fact::atLeast(
             Extent - O.Holds->Start - Term::of(O.Holds->Size), 0));
}

/// A copy of unknown extent, with what every copy inherits.
static Object copyOf(Operation &X, const Value &Source, Storage Into) {
  Object Copy;
  Copy.Kind = Into;
  Copy.ReadOnly = Copy.isPythonText();
  Copy.Open = true;
  Copy.SizedAt = &X.O;
  Copy.Sources = X.S.sourcesOf(Source);
  if (const Object *From = X.S.objectOf(Source)) {
    Copy.Temporary = From->Temporary;
    Copy.IsPtxFile = From->IsPtxFile;
  }
  return Copy;
}

Object readCString(Operation &X, const Argument &Source, Storage Into) {
  X.use(Use::CString, Source, std::nullopt, Into);
  Object Copy = copyOf(X, Source.Held, Into);
  const Object *From = X.S.objectOf(Source.Held);
  if (!From)
    return Copy;
  Copy.SameAs = textIdentity(X.S, Source.Held);
  const Term Offset = Source.Held.isReference() ? Source.Held.Amount : Term(0);
  if (Offset == 0)
    Copy.Text = StringRef(From->Text).split('\0').first.str();
  if (Copy.hasExactText())
    Copy.Length = static_cast<int64_t>(Copy.Text.size());
  if (From->Holds && !From->Holds->Binary && Offset == From->Holds->Start) {
    Copy.Holds = From->Holds;
    Copy.Holds->Start = 0;
    Copy.Holds->Overwrote = nullptr;
    const Term Size = Term::of(From->Holds->Size);
    Copy.Length = From->Holds->Output->Terminated ? Size - 1 : Size;
  }
  return Copy;
}

Object readText(Operation &X, const Argument &Source,
                const std::optional<Term> &Count, Storage Into) {
  const Value &V = Source.Held;
  if (const auto Number = V.asConstant(); Number && !Count) {
    Object Digits = emptyText(Into);
    Digits.Text = std::to_string(*Number);
    Digits.Length = static_cast<int64_t>(Digits.Text.size());
    return Digits;
  }
  if (V.Raw && !Count)
    return readCString(X, Source, Into);
  if (!X.S.objectOf(V)) {
    Object Copy = copyOf(X, V, Into);
    Copy.Length = Count;
    return Copy;
  }

  const Term Offset = V.isReference() ? V.Amount : Term(0);
  const Term Rest = X.S.lengthOf(X.S.idOf(V)) - Offset;
  X.use(Use::Copy, Source, Count.value_or(Rest), Into);
  const Object &From = *X.S.objectOf(V);
  Object Copy = copyOf(X, V, Into);
  Copy.Length = Count.value_or(Rest);
  const bool Whole = Offset == 0 && Copy.Length == Rest;
  if (Whole) {
    Copy.Text = From.Text;
    Copy.SameAs = From.SameAs;
    Copy.Zeroed = From.Zeroed;
    Copy.Unterminated = From.Unterminated;
    if (!Count)
      Copy.SizedAt = From.SizedAt;
  }
  if (From.Holds && (Offset == 0 || Offset == From.Holds->Start)) {
    Copy.Holds = From.Holds;
    Copy.Holds->Start = From.Holds->Start - Offset;
    Copy.Holds->Overwrote = nullptr;
  }
  return Copy;
}

static Term lengthOrUnknown(Operation &X, const Object &Text) {
  if (Text.Length)
    return *Text.Length;
  SymbolInfo Info;
  Info.Bounds = Range::atLeast(0);
  return Term::of(X.newSymbol(Info));
}

void appendText(Operation &X, const Argument &Target, const Object &Tail) {
  const ObjectId Id = X.S.idOf(Target.Held);
  if (!X.S.find(Id) || Tail.Length == Term(0))
    return;
  const Term Before = X.S.lengthOf(Id);
  const bool AddsTerminator = Tail.Text == StringRef("\0", 1);
  if (!AddsTerminator && !Tail.Zeroed)
    X.use(Use::Extend, {Value::reference(Id), Target.Where}, Before);
  const Term Added = lengthOrUnknown(X, Tail);

  Object &Text = X.S.edit(Id);
  Text.SameAs = Before == 0 ? Tail.SameAs : NoSymbol;
  Text.Length = (Before + Added).isTame() ? Before + Added : X.unknown().Amount;
  if (!StringRef(Text.Text).ends_with({&ir::Hole, 1}) ||
      Tail.Text != StringRef(&ir::Hole, 1))
    Text.Text = bounded(Text.Text + Tail.Text);
  Text.Temporary |= Tail.Temporary || StringRef(Text.Text).starts_with("/tmp/");
  Text.Unterminated = Before == 0 && Tail.Unterminated;
  Text.Zeroed = false;
  Text.Shares = Sharing::Unshared;
  for (const Symbol Source : Tail.Sources)
    if (!llvm::is_contained(Text.Sources, Source))
      Text.Sources.push_back(Source);
  if (Tail.Holds) {
    Text.Holds = Tail.Holds;
    Text.Holds->Start = Before + Tail.Holds->Start;
    Text.SizedAt = Tail.SizedAt;
  } else if (Text.Holds) {
    Text.Holds->Terminated.reset();
  }
}

/// A piece of a longer text. Python shows bytes inside a str as an escape.
static Object readPart(Operation &X, const Argument &Part, Storage Into,
                       const std::optional<Term> &Count = std::nullopt) {
  Object Piece = readText(X, Part, Count, Into);
  const Object *From = X.S.objectOf(Part.Held);
  if (Into == Storage::Str && Piece.Holds && From->Kind != Storage::Str) {
    Piece.Holds->Terminated.reset();
    Piece.Length = lengthOrUnknown(X, Piece) + 3;
  }
  return Piece;
}

Value concatenate(Operation &X, llvm::ArrayRef<Argument> Parts, Storage Into) {
  const Value Result = X.make(emptyText(Into));
  const ir::Span *Last = nullptr;
  for (const Argument &Part : Parts) {
    appendText(X, {Result, Last}, readPart(X, Part, Into));
    Last = Part.Where;
  }
  return Result;
}

/// Splits off the text before the next `%d` or `{name}`, and that field.
static std::pair<StringRef, StringRef> nextField(StringRef &Rest, bool Braces) {
  size_t Start = 0;
  const char Opener = Braces ? '{' : '%';
  while ((Start = Rest.find(Opener, Start)) != StringRef::npos &&
         Rest.substr(Start + 1).starts_with({&Opener, 1}))
    Start += 2;
  const size_t End =
      Rest.find_first_of(Braces ? "}" : "diouxXeEfFgGaAcsprn", Start);
  if (End == StringRef::npos)
    return {std::exchange(Rest, ""), ""};
  const std::pair Parts{Rest.take_front(Start), Rest.slice(Start, End + 1)};
  Rest = Rest.substr(End + 1);
  return Parts;
}

Value format(Operation &X, Storage Into) {
  llvm::SmallVector<Argument> Parts;
  const Object *Bundle =
      X.O.Code == ir::Opcode::Binary ? X.S.find(X.arg(1).Target) : nullptr;
  if (Bundle && Bundle->Kind == Storage::Tuple)
    for (const Item &Part : Bundle->Items)
      Parts.push_back({Part.Held, Part.Where});
  else
    for (size_t I = 1; I < X.Args.size(); ++I)
      Parts.push_back(X.argument(I));

  const Object Pattern = readText(X, X.argument(0), std::nullopt, Into);
  const Value Result = X.make(emptyText(Into));
  const ir::Span *Last = nullptr;
  auto Add = [&](const Object &Piece) { appendText(X, {Result, Last}, Piece); };
  llvm::ArrayRef<Argument> Left = Parts;
  if (!Pattern.hasExactText())
    Add(Pattern);
  const bool Braces = X.O.Code != ir::Opcode::Binary && Into != Storage::Heap;
  for (StringRef Rest = Pattern.hasExactText() ? StringRef(Pattern.Text) : "";
       !Rest.empty();) {
    const auto [Plain, Field] = nextField(Rest, Braces);
    Object Piece = emptyText(Into);
    Piece.Text = Plain.str();
    Piece.Length = static_cast<int64_t>(Plain.size());
    Add(Piece);
    const size_t Stars = Braces ? 0 : Field.count('*');
    if (Field.empty() || Left.size() <= Stars)
      continue;
    const Argument &Part = Left[Stars];
    const bool IsText = (Braces || Field.ends_with("s")) &&
                        !Field.contains('.') && !Field.contains('!');
    if (!IsText)
      X.use(Use::Peek, Part);
    Add(IsText || Part.Held.asConstant() ? readPart(X, Part, Into)
                                         : copyOf(X, Part.Held, Into));
    Last = Part.Where;
    Left = Left.drop_front(Stars + 1);
  }
  for (const Argument &Part : Left) {
    X.use(Use::Escape, Part);
    Add(copyOf(X, Part.Held, Into));
  }
  return Result;
}

static bool isLiteral(const Operation &X, size_t Index) {
  const ir::Reg Wanted = X.O.Args[Index];
  // An operand's operation precedes its use in the same block.
  for (const ir::Block &B : X.F.function().Blocks)
    if (!B.Ops.empty() && &B.Ops.front() <= &X.O && &X.O <= &B.Ops.back())
      return llvm::any_of(B.Ops, [&](const ir::Op &O) {
        return O.Result == Wanted &&
               (O.Code == ir::Opcode::Integer || O.Code == ir::Opcode::Text);
      });
  return false;
}

Value repeat(Operation &X, size_t Sequence, size_t Count) {
  const Object Unit = *X.S.objectOf(X.arg(Sequence));
  const Term Times = X.numberOf(X.arg(Count));
  Object Result;
  Result.Kind = Unit.Kind;
  Result.ElementSize = Unit.ElementSize;
  Result.ReadOnly = Unit.ReadOnly;
  Result.Open = true;
  Result.SizedAt = &X.O;
  Result.Zeroed = Unit.isText()
                      ? Unit.Text == StringRef("\0", 1)
                      : Unit.Items.size() == 1 && Unit.Items[0].Held.isNull();
  if (Unit.Items.size() == 1 && Times != 0)
    Result.Items = Unit.Items;
  if (Unit.Length && Unit.Length->isConstant())
    Result.Length = Times * Unit.Length->constant();
  if (Unit.isPythonText() && Result.Length) {
    const bool Folded = isLiteral(X, Sequence) && isLiteral(X, Count) &&
                        Result.Length->constant() <= MaxFoldedBytes;
    Result.Shares = Folded ? Sharing::Constant : Sharing::IfOneByte;
  }
  return X.make(std::move(Result));
}

Value join(Operation &X) {
  const Object *Separator = X.S.find(X.arg(0).Target);
  const Object *List = X.S.find(X.arg(1).Target);
  if (!Separator || !Separator->isPythonText() || !List || !List->isGrowable())
    return applyUnknown(X);
  const Storage Kind = Separator->Kind;
  llvm::SmallVector<Argument> Parts;
  for (const Item &Part : List->Items) {
    if (!Parts.empty())
      Parts.push_back(X.argument(0));
    Parts.push_back({Part.Held, Part.Where});
  }
  if (!List->Open && !List->Loose)
    return concatenate(X, Parts, Kind);
  Object Joined = copyOf(X, X.arg(1), Kind);
  // One filler byte, repeated and joined, is a buffer of that length.
  const Object *Filler =
      List->Items.empty() ? nullptr : X.S.find(List->Items[0].Held.Target);
  if (Separator->Text.empty() && Filler && Filler->Length == Term(1) &&
      List->SizedAt && List->SizedAt->Oper == ir::Operator::Multiply) {
    Joined.Length = List->Length;
    Joined.Shares = Sharing::IfOneByte;
  }
  for (const Argument &Part : Parts)
    X.use(Use::Escape, Part);
  return X.make(std::move(Joined));
}

Value strip(Operation &X) {
  const Object *Characters = X.S.objectOf(X.arg(1));
  const bool DropsTerminator =
      Characters && StringRef(Characters->Text).contains('\0');
  const bool KnownSet = !Characters || Characters->hasExactText();
  const Object *From = X.S.objectOf(X.arg(0));
  if (!From)
    return X.unknown(X.Args);
  const std::optional<Content> Held = From->Holds;
  if (!Held || Held->Start != 0 || !KnownSet)
    return X.make(copyOf(X, X.arg(0), From->Kind));
  const Term Size = Term::of(Held->Size);
  // Nothing past a terminator is stripped, so the length changes little.
  const bool Cuts =
      DropsTerminator && (Held->Binary || Held->Output->Terminated);
  return X.make(readText(X, X.argument(0),
                         Cuts ? std::optional(Size - 1) : std::nullopt,
                         From->Kind));
}

Value pad(Operation &X) {
  const Object *From = X.S.objectOf(X.arg(0));
  if (!From || !From->Length || !From->Length->isConstant() ||
      From->Length->constant() > 1)
    return X.unknown(X.Args);
  Object Padded = copyOf(X, X.arg(0), From->Kind);
  // Padding to its own length gives the same object back.
  if (From->Length == Term(1))
    Padded.Shares = Sharing::IfOneByte;
  Padded.Length = X.numberOf(X.arg(1));
  return X.make(std::move(Padded));
}

Value copyBytes(Operation &X) {
  const Value Target = X.arg(0);
  const bool Counted = X.Args.size() > 2;
  const Object Copy =
      readText(X, X.argument(1),
               Counted ? std::optional(X.numberOf(X.arg(2))) : std::nullopt,
               Storage::Unknown);
  const ObjectId Id = X.S.idOf(Target);
  if (!X.S.find(Id))
    return Target;
  X.escape(X.arg(1));
  X.invalidate(Value::reference(Id, /*Raw=*/true));
  Object &Into = X.S.edit(Id);
  Into.Holds.reset();
  if (Target.isReference() && Target.Amount != 0)
    return Target;
  Into.Temporary = Copy.Temporary;
  Into.Sources = Copy.Sources;
  if (!Counted) {
    Into.Text = Copy.Text;
    Into.SameAs = Copy.SameAs;
  }
  return Target;
}

/// A number that stands for a known text, so that an unknown text can equal it.
static std::optional<Term> textNumber(const State &S, const Value &V) {
  if (const Symbol Same = textIdentity(S, V))
    return Term::of(Same);
  const Object *O = S.objectOf(V);
  if (!O || !O->isText() || !O->hasExactText())
    return std::nullopt;
  // An empty text is false, as the number zero is.
  constexpr int64_t Base = int64_t{1} << 40;
  return O->Text.empty()
             ? 0
             : Base + static_cast<int64_t>(llvm::xxh3_64bits(O->Text) % Base);
}

std::optional<Term> textDifference(const State &S, const Value &A,
                                   const Value &B) {
  const Object *X = S.objectOf(A);
  const Object *Y = S.objectOf(B);
  if (!X || !Y)
    return std::nullopt;
  if (X->Temporary != Y->Temporary)
    return 1;
  if (X->Holds && !A.Raw && (Y->Text.empty() || Y->Text == StringRef("\0", 1)))
    return S.lengthOf(A.Target) - static_cast<int64_t>(Y->Text.size());
  const auto First = textNumber(S, A);
  const auto Second = textNumber(S, B);
  return First && Second ? std::optional(*First - *Second) : std::nullopt;
}

} // namespace cujit::analysis
