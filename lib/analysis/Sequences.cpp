#include "lib/analysis/Sequences.h"
#include "lib/analysis/Texts.h"

using cujit::ir::Storage;

namespace cujit::analysis {

static constexpr int PointerSize = 8;

static Object blank(const Operation &X, Storage Kind) {
  Object Made;
  Made.Kind = Kind;
  Made.ElementSize = static_cast<int>(std::max<int64_t>(X.O.Number, 1));
  if (Kind == Storage::List || Kind == Storage::Tuple || Kind == Storage::Dict)
    Made.ElementSize = PointerSize;
  Made.ReadOnly = X.O.has(ir::ReadOnly) || Made.isPythonText();
  Made.Zeroed = X.O.has(ir::Zeroed);
  Made.SizedAt = &X.O;
  return Made;
}

/// The first argument, which for a container from outside takes on the kind
/// that this operation knows it to have.
static ObjectId subject(Operation &X) {
  const ObjectId Id = X.S.idOf(X.arg(0));
  const Object *O = X.S.find(Id);
  if (O && O->Kind == Storage::Unknown && X.O.Kind != Storage::Unknown) {
    Object &Known = X.S.edit(Id);
    Known.Kind = X.O.Kind;
    Known.ElementSize = blank(X, X.O.Kind).ElementSize;
  }
  return O ? Id : NoObject;
}

Value allocate(Operation &X, std::optional<Term> Length) {
  Object Made = blank(X, X.O.Kind);
  Made.Open = Length != Term(0);
  if (!Made.Open && Made.isText())
    Made.Text.clear();
  Made.Length = std::move(Length);
  return X.make(std::move(Made));
}

Value gather(Operation &X, Storage Kind, llvm::ArrayRef<Argument> Elements) {
  Object Made = blank(X, Kind);
  for (const Argument &Element : Elements) {
    Made.Items.push_back({Element.Held, Element.Where});
    Made.Items.back().Held.Via = NoObject;
  }
  Made.Length =
      static_cast<int64_t>(Elements.size() / (Kind == Storage::Dict ? 2 : 1));
  if (Kind == Storage::File && !Elements.empty()) {
    const Object *Path = X.S.objectOf(Elements[0].Held);
    Made.IsPtxFile = Path && llvm::StringRef(Path->Text).ends_with(".ptx");
    Made.Items.clear();
  }
  return X.make(std::move(Made));
}

/// A vector owns the strings in it, so a copy needs strings of its own.
static Item copyItem(Operation &X, Item Element) {
  const Object *Inner = X.S.find(Element.Held.Target);
  if (Inner && Inner->Kind == Storage::String && !Element.Held.Raw)
    Element.Held = X.make(*Inner);
  return Element;
}

static void appendItems(Operation &X, ObjectId Id, const Value &Source) {
  const ObjectId From = X.S.idOf(Source);
  const Term Before = X.S.lengthOf(Id);
  const Object Tail = X.S.find(From) ? *X.S.find(From) : Object();
  const Term Added = X.S.find(From) ? X.S.lengthOf(From) : X.unknown().Amount;
  llvm::SmallVector<Item> Copies;
  for (const auto &[Index, Element] : llvm::enumerate(Tail.Items))
    if (Tail.Kind != Storage::Dict || Index % 2 == 0 ||
        X.S.find(Id)->Kind == Storage::Dict)
      Copies.push_back(copyItem(X, Element));
  Object &List = X.S.edit(Id);
  List.Loose |= Tail.Loose || (List.Open && !Copies.empty());
  List.Open |= Tail.Open || !X.S.find(From);
  List.Length = (Before + Added).isTame() ? Before + Added : X.unknown().Amount;
  llvm::append_range(List.Items, Copies);
  llvm::append_range(List.Sources, Tail.Sources);
}

/// The number of elements that a second argument asks for: a count or an end.
static std::optional<Term> countArgument(Operation &X, size_t Source) {
  const Value Start = X.arg(Source);
  const Value Limit = X.arg(Source + 1);
  if (Limit.Is == Value::Unset || Limit.Is == Value::None)
    return std::nullopt;
  if (Limit.Raw && Limit.Target == Start.Target)
    return Limit.Amount - Start.Amount;
  return X.numberOf(Limit);
}

static bool isCount(const Operation &X, const Value &V) {
  if (!V.isNumber())
    return false;
  const Symbol Unknown = V.asSymbol();
  return !Unknown || X.S.info(Unknown).From == Origin::OutputSize ||
         X.S.info(Unknown).From == Origin::Merged ||
         X.S.info(Unknown).Bounds.Low == 0;
}

/// Python's bytes(), bytearray() and create_string_buffer() take a count too.
static std::optional<Value> convertInPython(Operation &X) {
  const Storage Kind = X.O.Kind;
  const Value Source = X.unbox(X.arg(0));
  if (X.O.has(ir::Zeroed) && X.Args.size() == 1 &&
      (isCount(X, Source) || (Source.isNumber() && Kind != Storage::Bytes)))
    return allocate(X, isCount(X, Source) ? Source.Amount
                                          : X.unknown(Source).Amount);
  const Object *From = X.S.find(Source.Target);
  // What was taken for a binding's (status, size) is the size, from a wrapper.
  if (From && From->Kind == Storage::Tuple && !From->Items.empty() &&
      X.S.info(From->Items[0].Held.asSymbol()).From == Origin::Status)
    return allocate(X, X.unknown(Source).Amount);
  if (From && From->isGrowable() && From->ElementSize != 1 &&
      blank(X, Kind).isText()) {
    Object Made = blank(X, Kind);
    Made.Length = X.S.lengthOf(Source.Target);
    Made.Zeroed = From->Zeroed;
    Made.Shares =
        Kind == Storage::Bytes ? Sharing::IfOneByte : Sharing::Unshared;
    return X.make(std::move(Made));
  }
  return std::nullopt;
}

Value convert(Operation &X) {
  if (X.isPython())
    if (const auto Special = convertInPython(X))
      return *Special;
  const Storage Kind = X.O.Kind;
  if (Object List = blank(X, Kind); !List.isText()) {
    List.Length = 0;
    const Value Result = X.make(std::move(List));
    appendItems(X, Result.Target, X.arg(0));
    if (const auto Count = countArgument(X, 0);
        Count && *Count != X.S.lengthOf(Result.Target)) {
      Object &Part = X.S.edit(Result.Target);
      Part.Items.clear();
      Part.Open = true;
      Part.Length = Count;
    }
    return Result;
  }

  const std::optional<Term> Count = countArgument(X, 0);
  Object Copy = readText(X, X.argument(0), Count, Kind);
  Copy.ReadOnly |= X.O.has(ir::ReadOnly);
  const Object *From = X.S.find(X.arg(0).Target);
  if (Kind == Storage::CBuffer && !Count && Copy.Length) {
    Copy.Length = *Copy.Length + 1;
    Copy.Unterminated = false;
  }
  if (X.O.has(ir::Shared))
    Copy.Shares = Sharing::CopyOnWrite;
  if (From && From->isPythonText() && !From->Holds && Copy.isPythonText()) {
    // Encoding makes a new object unless it has one byte; bytes(b) is b itself.
    Copy.Shares = From->Kind == Kind ? From->Shares : Sharing::IfOneByte;
  }
  return X.make(std::move(Copy));
}

Value pointerInto(Operation &X, bool AtEnd) {
  const ObjectId Id = subject(X);
  // In Python, what is cast to a pointer may be a handle.
  if (!Id || (X.isPython() && X.arg(0).isNumber() &&
              X.S.find(Id)->Kind == Storage::Unknown && !X.S.find(Id)->Length))
    return X.arg(0);
  // Older pointers follow storage that is moved, but its container has none.
  if (const Object &Owner = *X.S.find(Id);
      Owner.Moved && !X.arg(0).Raw &&
      (Owner.Kind == Storage::Vector || Owner.Kind == Storage::String))
    return X.unknown();
  Value Pointer = X.arg(0).isReference() ? X.arg(0) : Value::reference(Id);
  if (X.Args.size() > 1 && !X.S.find(Id)->Length)
    X.S.edit(Id).Length = X.numberOf(X.arg(1));
  if (!Pointer.Raw && !X.isPython())
    Pointer.Expects = nullptr;
  Pointer.Raw = true;
  if (X.O.has(ir::ReadOnly))
    Pointer.ConstView = &X.O;
  else if (X.O.Kind == Storage::String && !X.O.has(ir::Shared) &&
           X.S.find(Id)->Shares == Sharing::CopyOnWrite)
    X.S.edit(Id).Shares = Sharing::Unshared;
  if (AtEnd)
    Pointer.Amount = X.S.lengthOf(Id);
  return Pointer;
}

Value retarget(Operation &X) {
  Value Pointer = X.arg(0);
  const Object *Bytes = X.S.find(Pointer.Target);
  if (!Bytes || Bytes->ElementSize != 1 || Pointer.Amount == 0)
    return Pointer;
  // An offset in bytes may be no whole number of wider elements.
  Pointer.Amount = Pointer.Amount * X.arg(1).Amount.constant();
  if (X.arg(2).Amount == 1 && Pointer.Amount != 0 && Pointer.Amount.isTame())
    return Pointer;
  X.escape(Pointer);
  return X.unknown(Pointer);
}

Value sizeOf(Operation &X, bool WithReserve) {
  const ObjectId Id = subject(X);
  if (!Id)
    return X.unknown(X.Args);
  const Value Sized = X.arg(0);
  const Object &O = *X.S.find(Id);
  if (WithReserve)
    return O.Reserved ? Value::number(*O.Reserved) : X.unknown();
  if (Sized.Raw && X.isPython() && O.Kind != Storage::Array)
    return X.unknown(Sized);
  if (O.SameAs && O.Kind == Storage::String && !O.Length)
    return Value::number(X.S.lengthOf(X.S.world().pointee(O.SameAs)));
  const Term Length =
      X.S.lengthOf(Id) - (Sized.isReference() ? Sized.Amount : Term(0));
  if (O.Temporary && !X.S.Known.assume(Fact::atLeast(Length, 1)))
    return X.abandon();
  return Value::number(Length);
}

Value resize(Operation &X, const Term &Length) {
  const ObjectId Id = subject(X);
  if (!Id)
    return {};
  const Term Before = X.S.lengthOf(Id);
  if (X.S.find(Id)->Moved)
    X.S.edit(Id).Moved = false;
  if (Length == Before) {
    X.S.edit(Id).SizedAt = &X.O;
    return {};
  }
  if (const Object &O = *X.S.find(Id);
      O.Holds && Length != 0 &&
      X.S.Known.proves(Fact::atMost(Length - Before, 0)))
    X.use(Use::Copy, X.argument(0), Length, O.Kind);
  Object &O = X.S.edit(Id);
  O.Zeroed = Before == 0 && (X.Args.size() < 3 || X.arg(2).isNull());
  O.Length = Length;
  O.SizedAt = &X.O;
  O.Shares = Sharing::Unshared;
  O.SameAs = NoSymbol;
  O.Unterminated &= X.S.Known.proves(Fact::atMost(Length - Before, 0));
  O.Text = Length == 0 && O.isText() ? "" : std::string(1, ir::Hole);
  if (Length.isConstant() && Length.constant() >= 0 &&
      static_cast<size_t>(Length.constant()) <= O.Items.size() && !O.Loose)
    O.Items.truncate(Length.constant());
  O.Open = Length != static_cast<int64_t>(O.Items.size());
  if (Length == 0) {
    O.Items.clear();
    O.Holds.reset();
    O.Sources.clear();
    O.Temporary = O.Loose = O.Open = false;
  } else if (O.Holds && !X.S.isTracked(Length)) {
    O.Holds->Terminated.reset();
  }
  return {};
}

Value reserve(Operation &X) {
  if (const ObjectId Id = subject(X)) {
    const Term Room = X.numberOf(X.arg(1));
    Object &O = X.S.edit(Id);
    O.Reserved = Room;
    O.SizedAt = &X.O;
  }
  return {};
}

Value push(Operation &X) {
  const ObjectId Id = subject(X);
  if (!Id)
    return applyUnknown(X);
  if (const Object &O = *X.S.find(Id);
      O.isText() && O.Kind != Storage::Unknown) {
    Object Character;
    Character.Length = 1;
    if (const auto Code = X.arg(1).asConstant())
      Character.Text.assign(1, static_cast<char>(*Code));
    appendText(X, X.argument(0), Character);
    return X.arg(0);
  }
  const Term Before = X.S.lengthOf(Id);
  Object &List = X.S.edit(Id);
  List.Loose |= List.Open;
  List.Length = Before + 1;
  List.Items.push_back({X.arg(1), X.argument(1).Where});
  List.Items.back().Held.Via = NoObject;
  return X.arg(0);
}

Value append(Operation &X) {
  const ObjectId Id = subject(X);
  if (!Id)
    return applyUnknown(X);
  const Object &O = *X.S.find(Id);
  const Object *Tail = X.S.objectOf(X.arg(1));
  if (O.isText() && (O.Kind != Storage::Unknown || (Tail && Tail->isText())))
    appendText(X, X.argument(0),
               readText(X, X.argument(1), countArgument(X, 1), O.Kind));
  else
    appendItems(X, Id, X.arg(1));
  return X.arg(0);
}

Value assign(Operation &X) {
  const ObjectId Id = subject(X);
  const ObjectId From = X.S.idOf(X.arg(1));
  if (!Id || !X.S.find(From))
    return applyUnknown(X);
  Object New = *X.S.find(From);
  if (New.Temporary)
    X.Engine.notify(&Observer::onReplace, X.arg(0), X.arg(1), X.O, X.S);
  if (!New.Length)
    New.Length = X.S.lengthOf(From);
  Object &Old = X.S.edit(Id);
  New.Kind = Old.Kind;
  New.External = Old.External;
  New.Static = Old.Static;
  New.PerThread = Old.PerThread;
  New.ReadOnly = false;
  Old = std::move(New);
  return X.arg(0);
}

/// Where a Python index points, given that negative ones count from the end.
static Term position(Operation &X, ObjectId Id, const Value &Index) {
  const Term Given = X.numberOf(Index);
  return Given.isConstant() && Given.constant() < 0 ? X.S.lengthOf(Id) + Given
                                                    : Given;
}

static std::optional<size_t> findKey(const State &S, const Object &Dictionary,
                                     const Value &Key) {
  for (size_t I = 0; I + 1 < Dictionary.Items.size(); I += 2) {
    const Value &Known = Dictionary.Items[I].Held;
    if (Known == Key ||
        (Known.isReference() && textDifference(S, Known, Key) == Term(0)))
      return I + 1;
  }
  return std::nullopt;
}

/// Looks an unknown key up in a small table of API functions, a path for each.
static Value anyValue(Operation &X, const Object &Table) {
  constexpr size_t MaxEntries = 8;
  if (Table.Items.size() > 2 * MaxEntries || Table.Loose)
    return pureResult(X, "[]");
  llvm::SmallVector<std::pair<Term, Value>> Entries;
  for (size_t I = 0; I + 1 < Table.Items.size(); I += 2) {
    const Value &Held = Table.Items[I + 1].Held;
    const auto Difference = textDifference(X.S, Table.Items[I].Held, X.arg(1));
    if (!Difference || !Held.isReference() || !X.S.isTracked(Held))
      return pureResult(X, "[]");
    Entries.emplace_back(*Difference, Held);
  }
  if (Entries.empty())
    return pureResult(X, "[]");
  for (const auto &[Difference, Held] : Entries)
    if (State Chosen = X.S; Chosen.Known.assume(Fact::equal(Difference, 0)))
      X.fork(std::move(Chosen), Held);
  for (const auto &[Difference, Held] : Entries)
    if (!X.S.Known.assume(Fact::differs(Difference, 0)))
      return X.abandon();
  // Any other key raises, unless the table has grown.
  X.S.Unsure = true;
  return pureResult(X, "[]");
}

Value item(Operation &X) {
  const ObjectId Id = subject(X);
  if (!Id)
    return pureResult(X, "[]");
  const Object &O = *X.S.find(Id);
  if (O.Kind == Storage::Dict) {
    const auto Found = findKey(X.S, O, X.arg(1));
    return Found ? O.Items[*Found].Held : anyValue(X, O);
  }
  const auto Index = X.arg(1).asConstant();
  if (Index && !O.Items.empty() && O.Kind != Storage::Cell) {
    const int64_t At =
        *Index < 0 ? static_cast<int64_t>(O.Items.size()) + *Index : *Index;
    if (At >= 0 && static_cast<size_t>(At) < O.Items.size() &&
        O.Items[At].Held.Is != Value::Unset)
      return O.Items[At].Held;
  }
  if (!Index && !O.Holds)
    return pureResult(X, "[]");
  Value Pointer = X.arg(0).isReference() ? X.arg(0) : Value::reference(Id);
  Pointer.Amount = Pointer.Amount + position(X, Id, X.arg(1));
  return X.load(Pointer);
}

Value setItem(Operation &X) {
  const ObjectId Id = subject(X);
  if (!Id)
    return applyUnknown(X);
  if (X.S.find(Id)->Kind != Storage::Dict) {
    Value Pointer = X.arg(0).isReference() ? X.arg(0) : Value::reference(Id);
    Pointer.Amount = Pointer.Amount + position(X, Id, X.arg(1));
    X.store(Pointer, X.argument(2));
    return {};
  }
  const auto Found = findKey(X.S, *X.S.find(Id), X.arg(1));
  const Term Before = X.S.lengthOf(Id);
  Object &Dictionary = X.S.edit(Id);
  if (Found) {
    Dictionary.Items[*Found] = {X.arg(2), X.argument(2).Where};
    return {};
  }
  Dictionary.Items.push_back({X.arg(1), X.argument(1).Where});
  Dictionary.Items.push_back({X.arg(2), X.argument(2).Where});
  Dictionary.Length = Before + 1;
  return {};
}

Value hasItem(Operation &X) {
  const ObjectId Id = subject(X);
  if (!Id)
    return X.unknown();
  const Object &O = *X.S.find(Id);
  const auto Index = X.arg(1).asConstant();
  if (O.Holds) {
    X.use(Use::Escape, X.argument(0));
    return X.unknown(X.arg(0));
  }
  if (Index && !O.isText() && O.Kind != Storage::Dict) {
    if (static_cast<size_t>(*Index) < O.Items.size())
      return Value::number(1);
    if (!O.Open)
      return Value::number(0);
  }
  return X.test(Fact::atLeast(X.S.lengthOf(Id) - X.numberOf(X.arg(1)), 1));
}

Value slice(Operation &X) {
  const ObjectId Id = subject(X);
  if (!Id || X.arg(0).isNumber())
    return X.unknown(X.Args);
  const Object From = *X.S.find(Id);
  const Term Length = X.S.lengthOf(Id);
  const Term Begin =
      X.arg(1).Is == Value::None ? Term(0) : position(X, Id, X.arg(1));
  const Term End =
      X.arg(2).Is == Value::None ? Length : position(X, Id, X.arg(2));
  if (!From.isText()) {
    if (!Begin.isConstant() || !End.isConstant() || From.Open || From.Loose)
      return X.unknown(X.arg(0));
    llvm::SmallVector<Argument> Part;
    for (int64_t I = std::max<int64_t>(Begin.constant(), 0);
         I < std::min<int64_t>(End.constant(), From.Items.size()); ++I)
      Part.push_back({From.Items[I].Held, From.Items[I].Where});
    return gather(X, From.Kind, Part);
  }
  Value Start = X.arg(0);
  Start.Amount = Start.Amount + Begin;
  const bool GivesBytes =
      X.isPython() && (Start.Raw || From.Kind == Storage::CBuffer);
  Object Copy = readText(X, {Start, X.argument(0).Where}, End - Begin,
                         GivesBytes ? Storage::Bytes : From.Kind);
  if (From.Kind == Storage::Bytes && !From.Holds)
    Copy.Shares = Sharing::IfOneByte;
  return X.make(std::move(Copy));
}

Value joinLists(Operation &X) {
  const Value Result = gather(X, Storage::List, {});
  appendItems(X, Result.Target, X.arg(0));
  appendItems(X, Result.Target, X.arg(1));
  return Result;
}

Value everyOther(Operation &X, size_t First) {
  const Object *Found = X.S.find(X.arg(0).Target);
  if (!Found || Found->Kind != Storage::Dict)
    return X.unknown(X.Args);
  Object List = *Found;
  List.Kind = Storage::List;
  List.Items.clear();
  for (size_t I = First; I < Found->Items.size(); I += 2)
    List.Items.push_back(Found->Items[I]);
  return X.make(std::move(List));
}

} // namespace cujit::analysis
