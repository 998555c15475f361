#include "lib/analysis/Texts.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {

static constexpr size_t MaxKnownText = size_t{1} << 17;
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
  Text.ReadOnly = Text.isImmutableText();
  Text.Length = 0;
  Text.Text.clear();
  return Text;
}

Value makeLiteral(Operation &Now) {
  const StringRef Bytes = Now.Op.Name;
  Object Text = emptyText(Now.Op.Kind);
  Text.Length = static_cast<int64_t>(Bytes.size());
  Text.Text = bounded(Bytes.str());
  Text.SizedAt = &Now.Op;
  Text.ReadOnly |= Now.Op.has(ir::ReadOnly);
  if (Text.Kind == Storage::Literal) {
    Text.Length = *Text.Length + 1;
    Text.ReadOnly = true;
  } else if (Text.Kind == Storage::Array) {
    Text.Length = Now.Op.Number;
    Text.Unterminated = !Bytes.contains('\0');
    Text.Text = bounded(Bytes.split('\0').first.str());
  } else if (Text.Kind == Storage::Bytes) {
    Text.Shares = Sharing::Constant;
  }
  return Now.make(std::move(Text));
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
static Object copyOf(Operation &Now, const Value &Source, Storage Into) {
  Object Copy;
  Copy.Kind = Into;
  Copy.ReadOnly = Copy.isImmutableText();
  Copy.HasUnlistedItems = true;
  Copy.SizedAt = &Now.Op;
  Copy.Sources = Now.Path.sourcesOf(Source);
  if (const Object *From = Now.Path.objectOf(Source)) {
    Copy.Temporary = From->Temporary;
    Copy.IsPtxFile = From->IsPtxFile;
  }
  return Copy;
}

Object readCString(Operation &Now, const Argument &Source, Storage Into) {
  Now.use(Use::CString, Source, std::nullopt, Into);
  Object Copy = copyOf(Now, Source.Held, Into);
  const Object *From = Now.Path.objectOf(Source.Held);
  if (!From)
    return Copy;
  Copy.SameAs = textIdentity(Now.Path, Source.Held);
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

Object readText(Operation &Now, const Argument &Source,
                const std::optional<Term> &Count, Storage Into) {
  const Value &V = Source.Held;
  if (const auto Number = V.asConstant(); Number && !Count) {
    Object Digits = emptyText(Into);
    Digits.Text = std::to_string(*Number);
    Digits.Length = static_cast<int64_t>(Digits.Text.size());
    return Digits;
  }
  if (V.Raw && !Count)
    return readCString(Now, Source, Into);
  if (!Now.Path.objectOf(V)) {
    Object Copy = copyOf(Now, V, Into);
    Copy.Length = Count;
    return Copy;
  }

  const Term Offset = V.isReference() ? V.Amount : Term(0);
  const Term Rest = Now.Path.lengthOf(Now.Path.idOf(V)) - Offset;
  Now.use(Use::Copy, Source, Count.value_or(Rest), Into);
  const Object &From = *Now.Path.objectOf(V);
  Object Copy = copyOf(Now, V, Into);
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

static Term lengthOrUnknown(Operation &Now, const Object &Text) {
  if (Text.Length)
    return *Text.Length;
  SymbolInfo Info;
  Info.Bounds = Range::atLeast(0);
  return Term::of(Now.newSymbol(Info));
}

void appendText(Operation &Now, const Argument &Target, const Object &Tail) {
  const ObjectId Id = Now.Path.idOf(Target.Held);
  if (!Now.Path.find(Id) || Tail.Length == Term(0))
    return;
  const Term Before = Now.Path.lengthOf(Id);
  const bool AddsTerminator = Tail.Text == StringRef("\0", 1);
  if (!AddsTerminator && !Tail.Zeroed)
    Now.use(Use::Extend, {Value::reference(Id), Target.Where}, Before);
  const Term Added = lengthOrUnknown(Now, Tail);

  Object &Text = Now.Path.edit(Id);
  Text.SameAs = Before == 0 ? Tail.SameAs : NoSymbol;
  Text.Length =
      (Before + Added).isTame() ? Before + Added : Now.unknown().Amount;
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
static Object readPart(Operation &Now, const Argument &Part, Storage Into,
                       const std::optional<Term> &Count = std::nullopt) {
  Object Piece = readText(Now, Part, Count, Into);
  const Object *From = Now.Path.objectOf(Part.Held);
  if (Into == Storage::Str && Piece.Holds && From->Kind != Storage::Str) {
    Piece.Holds->Terminated.reset();
    Piece.Length = lengthOrUnknown(Now, Piece) + 3;
  }
  return Piece;
}

Value concatenate(Operation &Now, llvm::ArrayRef<Argument> Parts,
                  Storage Into) {
  const Value Result = Now.make(emptyText(Into));
  const ir::Span *Last = nullptr;
  for (const Argument &Part : Parts) {
    appendText(Now, {Result, Last}, readPart(Now, Part, Into));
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

/// A format doubles the \p Special characters that stand for themselves.
static std::string withoutDoubling(StringRef Plain, StringRef Special) {
  std::string Text;
  for (size_t I = 0; I < Plain.size(); ++I) {
    Text += Plain[I];
    if (Special.contains(Plain[I]) &&
        Plain.substr(I + 1, 1) == Plain.substr(I, 1))
      ++I;
  }
  return Text;
}

Value format(Operation &Now, Storage Into) {
  llvm::SmallVector<Argument> Parts;
  const Object *Bundle = Now.Op.Code == ir::Opcode::Binary
                             ? Now.Path.find(Now.arg(1).Target)
                             : nullptr;
  if (Bundle && Bundle->Kind == Storage::Tuple)
    for (const Item &Part : Bundle->Items)
      Parts.push_back({Part.Held, Part.Where});
  else
    for (size_t I = 1; I < Now.Args.size(); ++I)
      Parts.push_back(Now.argument(I));

  Object Pattern = readText(Now, Now.argument(0), std::nullopt, Into);
  const Value Result = Now.make(emptyText(Into));
  const ir::Span *Last = nullptr;
  auto Add = [&](const Object &Piece) {
    appendText(Now, {Result, Last}, Piece);
  };
  llvm::ArrayRef<Argument> Left = Parts;
  const bool Braces =
      Now.Op.Code != ir::Opcode::Binary && Into != Storage::Heap;
  if (!Pattern.hasExactText()) {
    if (const size_t Field = Pattern.Text.find(Braces ? '{' : '%');
        Field != std::string::npos)
      Pattern.Text = Pattern.Text.substr(0, Field) + ir::Hole;
    Add(Pattern);
  }
  for (StringRef Rest = Pattern.hasExactText() ? StringRef(Pattern.Text) : "";
       !Rest.empty();) {
    const auto [Plain, Field] = nextField(Rest, Braces);
    Object Piece = emptyText(Into);
    Piece.Text = withoutDoubling(Plain, Braces ? "{}" : "%");
    Piece.Length = static_cast<int64_t>(Piece.Text.size());
    Add(Piece);
    const size_t Stars = Braces ? 0 : Field.count('*');
    if (Field.empty() || Left.size() <= Stars)
      continue;
    const Argument &Part = Left[Stars];
    const bool IsText = (Braces || Field.ends_with("s")) &&
                        !Field.contains('.') && !Field.contains('!');
    if (!IsText)
      Now.use(Use::Peek, Part);
    Object Shown = IsText || Part.Held.asConstant()
                       ? readPart(Now, Part, Into)
                       : copyOf(Now, Part.Held, Into);
    // A width, a base or a position may make other text of it.
    if (Now.language().HasPointers &&
        Field.find_first_of("0123456789*:xXoc") != StringRef::npos)
      Shown.Text.assign(1, ir::Hole);
    Add(Shown);
    Last = Part.Where;
    Left = Left.drop_front(Stars + 1);
  }
  for (const Argument &Part : Left) {
    Now.use(Use::Escape, Part);
    Add(copyOf(Now, Part.Held, Into));
  }
  return Result;
}

static bool isLiteral(const Operation &Now, size_t Index) {
  const ir::Reg Wanted = Now.Op.Args[Index];
  // An operand's operation precedes its use in the same block.
  for (const ir::Block &B : Now.Scope.function().Blocks)
    if (!B.Ops.empty() && &B.Ops.front() <= &Now.Op && &Now.Op <= &B.Ops.back())
      return llvm::any_of(B.Ops, [&](const ir::Op &O) {
        return O.Result == Wanted &&
               (O.Code == ir::Opcode::Integer || O.Code == ir::Opcode::Text);
      });
  return false;
}

Value repeat(Operation &Now, size_t Sequence, size_t Count) {
  const Object Unit = *Now.Path.objectOf(Now.arg(Sequence));
  const Term Times = Now.numberOf(Now.arg(Count));
  Object Result;
  Result.Kind = Unit.Kind;
  Result.ElementSize = Unit.ElementSize;
  Result.ReadOnly = Unit.ReadOnly;
  Result.HasUnlistedItems = true;
  Result.SizedAt = &Now.Op;
  Result.Zeroed = Unit.isText()
                      ? Unit.Text == StringRef("\0", 1)
                      : Unit.Items.size() == 1 && Unit.Items[0].Held.isNull();
  if (Unit.Items.size() == 1 && Times != 0)
    Result.Items = Unit.Items;
  if (Unit.Length && Unit.Length->isConstant())
    Result.Length = Times * Unit.Length->constant();
  if (Unit.isImmutableText() && Result.Length) {
    const bool Folded = isLiteral(Now, Sequence) && isLiteral(Now, Count) &&
                        Result.Length->constant() <= MaxFoldedBytes;
    Result.Shares = Folded ? Sharing::Constant : Sharing::IfOneByte;
  }
  return Now.make(std::move(Result));
}

Value join(Operation &Now) {
  const Object *Separator = Now.Path.find(Now.arg(0).Target);
  const Object *List = Now.Path.find(Now.arg(1).Target);
  if (!Separator || !Separator->isImmutableText() || !List ||
      !List->isGrowable())
    return applyUnknown(Now);
  const Storage Kind = Separator->Kind;
  llvm::SmallVector<Argument> Parts;
  for (const Item &Part : List->Items) {
    if (!Parts.empty())
      Parts.push_back(Now.argument(0));
    Parts.push_back({Part.Held, Part.Where});
  }
  if (!List->HasUnlistedItems && !List->HasOptionalItems)
    return concatenate(Now, Parts, Kind);
  Object Joined = copyOf(Now, Now.arg(1), Kind);
  // One filler byte, repeated and joined, is a buffer of that length.
  const Object *Filler =
      List->Items.empty() ? nullptr : Now.Path.find(List->Items[0].Held.Target);
  if (Separator->Text.empty() && Filler && Filler->Length == Term(1) &&
      List->SizedAt && List->SizedAt->Oper == ir::Operator::Multiply) {
    Joined.Length = List->Length;
    Joined.Shares = Sharing::IfOneByte;
  }
  for (const Argument &Part : Parts)
    Now.use(Use::Escape, Part);
  return Now.make(std::move(Joined));
}

Value strip(Operation &Now) {
  const Object *Characters = Now.Path.objectOf(Now.arg(1));
  const bool DropsTerminator =
      Characters && StringRef(Characters->Text).contains('\0');
  const bool KnownSet = !Characters || Characters->hasExactText();
  const Object *From = Now.Path.objectOf(Now.arg(0));
  if (!From)
    return Now.unknown(Now.Args);
  const std::optional<HeldOutput> Held = From->Holds;
  if (!Held || Held->Start != 0 || !KnownSet)
    return Now.make(copyOf(Now, Now.arg(0), From->Kind));
  const Term Size = Term::of(Held->Size);
  // Nothing past a terminator is stripped, so the length changes little.
  const bool Cuts =
      DropsTerminator && (Held->Binary || Held->Output->Terminated);
  return Now.make(readText(Now, Now.argument(0),
                           Cuts ? std::optional(Size - 1) : std::nullopt,
                           From->Kind));
}

Value pad(Operation &Now) {
  const Object *From = Now.Path.objectOf(Now.arg(0));
  if (!From || !From->Length || !From->Length->isConstant() ||
      From->Length->constant() > 1)
    return Now.unknown(Now.Args);
  Object Padded = copyOf(Now, Now.arg(0), From->Kind);
  // Padding to its own length gives the same object back.
  if (From->Length == Term(1))
    Padded.Shares = Sharing::IfOneByte;
  Padded.Length = Now.numberOf(Now.arg(1));
  return Now.make(std::move(Padded));
}

Value copyBytes(Operation &Now) {
  const Value Target = Now.arg(0);
  const bool Counted = Now.Args.size() > 2;
  const Object Copy =
      readText(Now, Now.argument(1),
               Counted ? std::optional(Now.numberOf(Now.arg(2))) : std::nullopt,
               Storage::Unknown);
  const ObjectId Id = Now.Path.idOf(Target);
  if (!Now.Path.find(Id))
    return Target;
  Now.escape(Now.arg(1));
  Now.invalidate(Value::reference(Id, /*Raw=*/true));
  Object &Into = Now.Path.edit(Id);
  Into.Holds.reset();
  if (Target.isReference() && Target.Amount != 0)
    return Target;
  Into.Temporary = Copy.Temporary;
  Into.Sources = Copy.Sources;
  if (Copy.Holds && Copy.Holds->Start == 0)
    Into.CopyOf = Copy.Holds->Size;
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
  const Object *Left = S.objectOf(A);
  const Object *Right = S.objectOf(B);
  if (!Left || !Right)
    return std::nullopt;
  if (Left->Temporary != Right->Temporary)
    return 1;
  if (Left->Holds && !A.Raw &&
      (Right->Text.empty() || Right->Text == StringRef("\0", 1)))
    return S.lengthOf(A.Target) - static_cast<int64_t>(Right->Text.size());
  const auto First = textNumber(S, A);
  const auto Second = textNumber(S, B);
  return First && Second ? std::optional(*First - *Second) : std::nullopt;
}

} // namespace cujit::analysis
