#include "lib/analysis/Sequences.h"
#include "lib/analysis/Ownership.h"
#include "lib/analysis/Texts.h"

using cujit::ir::Storage;

namespace cujit::analysis {

static constexpr int PointerSize = 8;

static Object blank(const Operation &Now, Storage Kind) {
  Object Made;
  Made.Kind = Kind;
  Made.ElementSize = static_cast<int>(std::max<int64_t>(Now.Op.Number, 1));
  if (Kind == Storage::List || Kind == Storage::Tuple || Kind == Storage::Dict)
    Made.ElementSize = PointerSize;
  Made.ReadOnly = Now.Op.has(ir::ReadOnly) || Made.isImmutableText();
  Made.Zeroed = Now.Op.has(ir::Zeroed);
  Made.SizedAt = &Now.Op;
  return Made;
}

/// The first argument, which for a container from outside takes on the kind
/// that this operation knows it to have.
static ObjectId subject(Operation &Now) {
  const ObjectId Id = Now.Path.idOf(Now.arg(0));
  const Object *O = Now.Path.find(Id);
  if (O && O->Kind == Storage::Unknown && Now.Op.Kind != Storage::Unknown) {
    Object &Known = Now.Path.edit(Id);
    Known.Kind = Now.Op.Kind;
    Known.ElementSize = blank(Now, Now.Op.Kind).ElementSize;
  }
  return O ? Id : NoObject;
}

Value allocate(Operation &Now, std::optional<Term> Length) {
  Object Made = blank(Now, Now.Op.Kind);
  Made.HasUnlistedItems = Length != Term(0);
  if (!Made.HasUnlistedItems && Made.isText())
    Made.Text.clear();
  Made.Length = std::move(Length);
  return Now.make(std::move(Made));
}

Value gather(Operation &Now, Storage Kind, llvm::ArrayRef<Argument> Elements) {
  Object Made = blank(Now, Kind);
  for (const Argument &Element : Elements) {
    Made.Items.push_back({Element.Held, Element.Where});
    Made.Items.back().Held.Via = NoObject;
  }
  Made.Length =
      static_cast<int64_t>(Elements.size() / (Kind == Storage::Dict ? 2 : 1));
  if (Kind == Storage::File && !Elements.empty()) {
    const Object *Path = Now.Path.objectOf(Elements[0].Held);
    Made.IsPtxFile = Path && llvm::StringRef(Path->Text).ends_with(".ptx");
    Made.Items.clear();
  }
  return Now.make(std::move(Made));
}

/// A vector owns the strings in it, so a copy needs strings of its own.
static Item copyItem(Operation &Now, Item Element) {
  const Object *Inner = Now.Path.find(Element.Held.Target);
  if (Inner && Inner->Kind == Storage::String && !Element.Held.Raw)
    Element.Held = Now.make(*Inner);
  return Element;
}

static void appendItems(Operation &Now, ObjectId Id, const Value &Source) {
  const ObjectId From = Now.Path.idOf(Source);
  const Term Before = Now.Path.lengthOf(Id);
  const Object Tail = Now.Path.find(From) ? *Now.Path.find(From) : Object();
  const Term Added =
      Now.Path.find(From) ? Now.Path.lengthOf(From) : Now.unknown().Amount;
  llvm::SmallVector<Item> Copies;
  for (const auto &[Index, Element] : llvm::enumerate(Tail.Items))
    if (Tail.Kind != Storage::Dict || Index % 2 == 0 ||
        Now.Path.find(Id)->Kind == Storage::Dict)
      Copies.push_back(copyItem(Now, Element));
  Object &List = Now.Path.edit(Id);
  List.HasOptionalItems |=
      Tail.HasOptionalItems || (List.HasUnlistedItems && !Copies.empty());
  List.HasUnlistedItems |= Tail.HasUnlistedItems || !Now.Path.find(From);
  List.Length =
      (Before + Added).isTame() ? Before + Added : Now.unknown().Amount;
  llvm::append_range(List.Items, Copies);
  llvm::append_range(List.Sources, Tail.Sources);
}

/// The number of elements that a second argument asks for: a count or an end.
static std::optional<Term> countArgument(Operation &Now, size_t Source) {
  const Value Start = Now.arg(Source);
  const Value Limit = Now.arg(Source + 1);
  if (Limit.Is == Value::Unset || Limit.Is == Value::None)
    return std::nullopt;
  if (Limit.Raw && Limit.Target == Start.Target)
    return Limit.Amount - Start.Amount;
  return Now.numberOf(Limit);
}

static bool isCount(const Operation &Now, const Value &V) {
  if (!V.isNumber())
    return false;
  const Symbol Unknown = V.asSymbol();
  return !Unknown || Now.Path.info(Unknown).From == Origin::OutputSize ||
         Now.Path.info(Unknown).From == Origin::Merged ||
         Now.Path.info(Unknown).Bounds.Low == 0;
}

/// Python's bytes(), bytearray() and create_string_buffer() take a count too.
static std::optional<Value> convertByType(Operation &Now) {
  const Storage Kind = Now.Op.Kind;
  const Value Source = Now.unbox(Now.arg(0));
  // A ctypes number is no count: bytes() copies its few bytes, whatever it is.
  if (Source.isNumber() && !(Source == Now.arg(0)))
    return allocate(Now, Now.unknown().Amount);
  if (Now.Op.has(ir::Zeroed) && Now.Args.size() == 1 &&
      (isCount(Now, Source) || (Source.isNumber() && Kind != Storage::Bytes)))
    return allocate(Now, isCount(Now, Source) ? Source.Amount
                                              : Now.unknown(Source).Amount);
  const Object *From = Now.Path.find(Source.Target);
  // What was taken for a binding's (status, size) is the size, from a wrapper.
  if (From && From->Kind == Storage::Tuple && !From->Items.empty() &&
      Now.Path.info(From->Items[0].Held.asSymbol()).From == Origin::Status)
    return allocate(Now, Now.unknown(Source).Amount);
  if (From && From->isGrowable() && From->ElementSize != 1 &&
      blank(Now, Kind).isText()) {
    Object Made = blank(Now, Kind);
    Made.Length = Now.Path.lengthOf(Source.Target);
    Made.Zeroed = From->Zeroed;
    Made.Shares =
        Kind == Storage::Bytes ? Sharing::IfOneByte : Sharing::Unshared;
    return Now.make(std::move(Made));
  }
  return std::nullopt;
}

/// As map(str.encode, ...) does.
static void encodeItems(Operation &Now, ObjectId List) {
  for (size_t I = 0; I < Now.Path.find(List)->Items.size(); ++I) {
    const Object *Text =
        Now.Path.find(Now.Path.find(List)->Items[I].Held.Target);
    if (!Text || Text->Kind != Storage::Str)
      continue;
    Object Encoded = *Text;
    Encoded.Kind = Storage::Bytes;
    const Value Made = Now.make(std::move(Encoded));
    Now.Path.edit(List).Items[I].Held = Made;
  }
}

Value convert(Operation &Now) {
  if (Now.language().HasDynamicTypes)
    if (const auto Special = convertByType(Now))
      return *Special;
  const Storage Kind = Now.Op.Kind;
  if (Object List = blank(Now, Kind); !List.isText()) {
    List.Length = 0;
    const Value Result = Now.make(std::move(List));
    appendItems(Now, Result.Target, Now.arg(0));
    if (Now.Op.has(ir::ReadOnly) && Now.language().HasDynamicTypes)
      encodeItems(Now, Result.Target);
    if (const auto Count = countArgument(Now, 0);
        Count && *Count != Now.Path.lengthOf(Result.Target)) {
      Object &Part = Now.Path.edit(Result.Target);
      Part.Items.clear();
      Part.HasUnlistedItems = true;
      Part.Length = Count;
    }
    return Result;
  }

  const std::optional<Term> Count = countArgument(Now, 0);
  Object Copy = readText(Now, Now.argument(0), Count, Kind);
  Copy.ReadOnly |= Now.Op.has(ir::ReadOnly);
  const Object *From = Now.Path.find(Now.arg(0).Target);
  if (Kind == Storage::CBuffer && !Count && Copy.Length) {
    Copy.Length = *Copy.Length + 1;
    Copy.Unterminated = false;
  }
  if (Now.Op.has(ir::Shared))
    Copy.Shares = Sharing::CopyOnWrite;
  if (From && From->isImmutableText() && !From->Holds &&
      Copy.isImmutableText()) {
    // Encoding makes a new object unless it has one byte; bytes(b) is b itself.
    Copy.Shares = From->Kind == Kind ? From->Shares : Sharing::IfOneByte;
  }
  return Now.make(std::move(Copy));
}

Value pointerInto(Operation &Now, bool AtEnd) {
  const ObjectId Id = subject(Now);
  // In Python, what is cast to a pointer may be a handle.
  if (!Id || (Now.language().HasDynamicTypes && Now.arg(0).isNumber() &&
              Now.Path.find(Id)->Kind == Storage::Unknown &&
              !Now.Path.find(Id)->Length))
    return Now.arg(0);
  if (Now.Op.has(ir::OfItself) && Now.arg(0).IsPointerObject) {
    Now.escape(Now.arg(0));
    return Now.unknown(Now.arg(0));
  }
  // Older pointers follow storage that is moved, but its container has none.
  if (const Object &Owner = *Now.Path.find(Id);
      Owner.Moved && !Now.arg(0).Raw &&
      (Owner.Kind == Storage::Vector || Owner.Kind == Storage::String))
    return Now.unknown();
  Value Pointer = Now.arg(0).isReference() ? Now.arg(0) : Value::reference(Id);
  if (Now.Args.size() > 1 && !Now.Path.find(Id)->Length)
    Now.Path.edit(Id).Length = Now.numberOf(Now.arg(1));
  if (!Pointer.Raw && Now.language().VariablesOwnObjects)
    Pointer.Expects = nullptr;
  if (!Pointer.Raw && !Now.Path.find(Id)->HasLentPointer)
    Now.Path.edit(Id).HasLentPointer = true;
  Pointer.Raw = true;
  Pointer.IsPointerObject = Now.Op.Kind == Storage::Box;
  if (Now.Op.has(ir::ReadOnly))
    Pointer.ConstView = &Now.Op;
  else if (Now.Op.Kind == Storage::String && !Now.Op.has(ir::Shared) &&
           Now.Path.find(Id)->Shares == Sharing::CopyOnWrite)
    Now.Path.edit(Id).Shares = Sharing::Unshared;
  if (AtEnd)
    Pointer.Amount = Now.Path.lengthOf(Id);
  return Pointer;
}

Value retarget(Operation &Now) {
  Value Pointer = Now.arg(0);
  const Object *Bytes = Now.Path.find(Pointer.Target);
  if (!Bytes || Bytes->ElementSize != 1 || Pointer.Amount == 0)
    return Pointer;
  // An offset in bytes may be no whole number of wider elements.
  Pointer.Amount = Pointer.Amount * Now.arg(1).Amount.constant();
  if (Now.arg(2).Amount == 1 && Pointer.Amount != 0 && Pointer.Amount.isTame())
    return Pointer;
  Now.escape(Pointer);
  return Now.unknown(Pointer);
}

Value sizeOf(Operation &Now, bool WithReserve) {
  const ObjectId Id = subject(Now);
  if (!Id)
    return Now.unknown(Now.Args);
  const Value Sized = Now.arg(0);
  const Object &O = *Now.Path.find(Id);
  if (WithReserve)
    return O.Reserved ? Value::number(*O.Reserved) : Now.unknown();
  // `sizeof` of anything else is that of a pointer or a scalar.
  if (Now.Op.has(ir::InBytes) && O.Kind != Storage::Array &&
      O.Kind != Storage::CBuffer)
    return Now.unknown();
  if (Sized.Raw && !Now.language().HasPointers && O.Kind != Storage::Array)
    return Now.unknown(Sized);
  if (O.SameAs && O.Kind == Storage::String && !O.Length)
    return Value::number(Now.Path.lengthOf(Now.Path.world().pointee(O.SameAs)));
  const Term Length =
      Now.Path.lengthOf(Id) - (Sized.isReference() ? Sized.Amount : Term(0));
  if (O.Temporary && !Now.Path.Known.assume(Fact::atLeast(Length, 1)))
    return Now.abandon();
  return Value::number(Now.Op.has(ir::InBytes) ? Length * O.ElementSize
                                               : Length);
}

/// Growing beyond its length and its reserve may move a container's elements.
static void makeRoom(Operation &Now, ObjectId Id, const Term &Wanted) {
  const Object &O = *Now.Path.find(Id);
  auto FitsIn = [&](const Term &Room) {
    return Now.Path.Known.proves(Fact::atLeast(Room - Wanted, 0));
  };
  if (O.HasLentPointer && !FitsIn(Now.Path.lengthOf(Id)) &&
      !(O.Reserved && FitsIn(*O.Reserved)))
    Now.relocate(Id);
}

Value resize(Operation &Now, const Term &Length) {
  const ObjectId Id = subject(Now);
  if (!Id)
    return {};
  const Term Before = Now.Path.lengthOf(Id);
  if (Now.Path.find(Id)->Moved)
    Now.Path.edit(Id).Moved = false;
  if (Length == Before) {
    Now.Path.edit(Id).SizedAt = &Now.Op;
    return {};
  }
  if (const Object &O = *Now.Path.find(Id);
      O.Holds && Length != 0 &&
      Now.Path.Known.proves(Fact::atMost(Length - Before, 0)))
    Now.use(Use::Copy, Now.argument(0), Length, O.Kind);
  makeRoom(Now, Id, Length);
  if (Length == 0)
    endElements(Now, Id);
  Object &O = Now.Path.edit(Id);
  O.Zeroed = Before == 0 && (Now.Args.size() < 3 || Now.arg(2).isNull());
  O.Length = Length;
  O.SizedAt = &Now.Op;
  O.Shares = Sharing::Unshared;
  O.SameAs = NoSymbol;
  O.Unterminated &= Now.Path.Known.proves(Fact::atMost(Length - Before, 0));
  O.Text = Length == 0 && O.isText() ? "" : std::string(1, ir::Hole);
  if (Length.isConstant() && Length.constant() >= 0 &&
      static_cast<size_t>(Length.constant()) <= O.Items.size() &&
      !O.HasOptionalItems)
    O.Items.truncate(Length.constant());
  O.HasUnlistedItems = Length != static_cast<int64_t>(O.Items.size());
  if (Length == 0) {
    O.Items.clear();
    O.Holds.reset();
    O.Sources.clear();
    O.Temporary = O.HasOptionalItems = O.HasUnlistedItems = false;
  } else if (O.Holds && !Now.Path.isTracked(Length)) {
    O.Holds->Terminated.reset();
  }
  return {};
}

Value reserve(Operation &Now) {
  if (const ObjectId Id = subject(Now)) {
    const Term Room = Now.numberOf(Now.arg(1));
    makeRoom(Now, Id, Room);
    Object &O = Now.Path.edit(Id);
    O.Reserved = Room;
    O.SizedAt = &Now.Op;
  }
  return {};
}

Value push(Operation &Now) {
  const ObjectId Id = subject(Now);
  if (!Id)
    return applyUnknown(Now);
  makeRoom(Now, Id, Now.Path.lengthOf(Id) + 1);
  if (const Object &O = *Now.Path.find(Id);
      O.isText() && O.Kind != Storage::Unknown) {
    Object Character;
    Character.Length = 1;
    if (const auto Code = Now.arg(1).asConstant())
      Character.Text.assign(1, static_cast<char>(*Code));
    appendText(Now, Now.argument(0), Character);
    return Now.arg(0);
  }
  const Term Before = Now.Path.lengthOf(Id);
  Object &List = Now.Path.edit(Id);
  List.HasOptionalItems |= List.HasUnlistedItems;
  List.Length = Before + 1;
  List.Items.push_back({Now.arg(1), Now.argument(1).Where});
  List.Items.back().Held.Via = NoObject;
  return Now.arg(0);
}

Value append(Operation &Now) {
  const ObjectId Id = subject(Now);
  if (!Id)
    return applyUnknown(Now);
  Now.relocate(Id);
  const Object &O = *Now.Path.find(Id);
  const Object *Tail = Now.Path.objectOf(Now.arg(1));
  if (O.isText() && (O.Kind != Storage::Unknown || (Tail && Tail->isText())))
    appendText(Now, Now.argument(0),
               readText(Now, Now.argument(1), countArgument(Now, 1), O.Kind));
  else
    appendItems(Now, Id, Now.arg(1));
  return Now.arg(0);
}

Value assign(Operation &Now) {
  const ObjectId Id = subject(Now);
  const ObjectId From = Now.Path.idOf(Now.arg(1));
  if (!Id || !Now.Path.find(From))
    return applyUnknown(Now);
  Now.relocate(Id);
  Object New = *Now.Path.find(From);
  if (New.Temporary)
    Now.Engine.notify(&Observer::onReplace, Now.arg(0), Now.arg(1), Now.Op,
                      Now.Path);
  if (!New.Length)
    New.Length = Now.Path.lengthOf(From);
  Object &Old = Now.Path.edit(Id);
  New.Kind = Old.Kind;
  New.External = Old.External;
  New.Static = Old.Static;
  New.PerThread = Old.PerThread;
  New.ReadOnly = false;
  Old = std::move(New);
  return Now.arg(0);
}

Value splice(Operation &Now) {
  const ObjectId Id = Now.arg(0).Target;
  const Object *Old = Now.Path.find(Id);
  const bool CanResize =
      Old && !Now.arg(0).Raw &&
      (Old->Kind == Storage::ByteArray || Old->Kind == Storage::List);
  if (CanResize && Now.arg(2).Amount == 1 && Now.Path.find(Now.arg(1).Target)) {
    assign(Now);
    Now.Path.edit(Id).Shares = Sharing::Unshared;
    return {};
  }
  Now.Args[2] = Now.unknown();
  copyBytes(Now);
  if (CanResize)
    Now.Path.edit(Id).Length.reset();
  return {};
}

/// Where a Python index points, given that negative ones count from the end.
static Term position(Operation &Now, ObjectId Id, const Value &Index) {
  const Term Given = Now.numberOf(Index);
  return Given.isConstant() && Given.constant() < 0
             ? Now.Path.lengthOf(Id) + Given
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
static Value anyValue(Operation &Now, const Object &Table) {
  constexpr size_t MaxEntries = 8;
  if (Table.Items.size() > 2 * MaxEntries || Table.HasOptionalItems)
    return pureResult(Now, "[]");
  llvm::SmallVector<std::pair<Term, Value>> Entries;
  for (size_t I = 0; I + 1 < Table.Items.size(); I += 2) {
    const Value &Held = Table.Items[I + 1].Held;
    const auto Difference =
        textDifference(Now.Path, Table.Items[I].Held, Now.arg(1));
    if (!Difference || !Held.isReference() || !Now.Path.isTracked(Held))
      return pureResult(Now, "[]");
    Entries.emplace_back(*Difference, Held);
  }
  if (Entries.empty())
    return pureResult(Now, "[]");
  for (const auto &[Difference, Held] : Entries)
    if (State Chosen = Now.Path;
        Chosen.Known.assume(Fact::equal(Difference, 0)))
      Now.fork(std::move(Chosen), Held);
  for (const auto &[Difference, Held] : Entries)
    if (!Now.Path.Known.assume(Fact::differs(Difference, 0)))
      return Now.abandon();
  // Any other key raises, unless the table has grown.
  Now.Path.Unsure = true;
  return pureResult(Now, "[]");
}

Value item(Operation &Now) {
  const ObjectId Id = subject(Now);
  if (!Id)
    return pureResult(Now, "[]");
  const Object &O = *Now.Path.find(Id);
  if (O.Kind == Storage::Dict) {
    const auto Found = findKey(Now.Path, O, Now.arg(1));
    return Found ? O.Items[*Found].Held : anyValue(Now, O);
  }
  const auto Index = Now.arg(1).asConstant();
  if (Index && !O.Items.empty() && O.Kind != Storage::Cell) {
    const int64_t At =
        *Index < 0 ? static_cast<int64_t>(O.Items.size()) + *Index : *Index;
    if (At >= 0 && static_cast<size_t>(At) < O.Items.size() &&
        O.Items[At].Held.Is != Value::Unset)
      return O.Items[At].Held;
  }
  if (!Index && !O.Holds)
    return pureResult(Now, "[]");
  Value Pointer = Now.arg(0).isReference() ? Now.arg(0) : Value::reference(Id);
  Pointer.Amount = Pointer.Amount + position(Now, Id, Now.arg(1));
  return Now.load(Pointer);
}

Value setItem(Operation &Now) {
  const ObjectId Id = subject(Now);
  if (!Id)
    return applyUnknown(Now);
  if (Now.Path.find(Id)->Kind != Storage::Dict) {
    Value Pointer =
        Now.arg(0).isReference() ? Now.arg(0) : Value::reference(Id);
    Pointer.Amount = Pointer.Amount + position(Now, Id, Now.arg(1));
    Now.store(Pointer, Now.argument(2));
    return {};
  }
  const auto Found = findKey(Now.Path, *Now.Path.find(Id), Now.arg(1));
  const Term Before = Now.Path.lengthOf(Id);
  Object &Dictionary = Now.Path.edit(Id);
  if (Found) {
    Dictionary.Items[*Found] = {Now.arg(2), Now.argument(2).Where};
    return {};
  }
  Dictionary.Items.push_back({Now.arg(1), Now.argument(1).Where});
  Dictionary.Items.push_back({Now.arg(2), Now.argument(2).Where});
  Dictionary.Length = Before + 1;
  return {};
}

Value hasItem(Operation &Now) {
  const ObjectId Id = subject(Now);
  if (!Id)
    return Now.unknown();
  const Object &O = *Now.Path.find(Id);
  const auto Index = Now.arg(1).asConstant();
  if (O.Holds) {
    Now.use(Use::Escape, Now.argument(0));
    return Now.unknown(Now.arg(0));
  }
  if (Index && !O.isText() && O.Kind != Storage::Dict) {
    if (static_cast<size_t>(*Index) < O.Items.size())
      return Value::number(1);
    if (!O.HasUnlistedItems)
      return Value::number(0);
  }
  return Now.test(
      Fact::atLeast(Now.Path.lengthOf(Id) - Now.numberOf(Now.arg(1)), 1));
}

/// A span is known only if it takes in all the rest of its buffer.
static Value spanOver(Operation &Now) {
  const std::optional<Term> Room = Now.Path.roomAt(Now.arg(0));
  const bool IsWhole =
      Room && Now.arg(0).Raw && Now.arg(1).isNumber() &&
      Now.Path.objectOf(Now.arg(0))->ElementSize == Now.Op.Number &&
      *Room == Now.arg(1).Amount * Now.Op.Number;
  return IsWhole ? Now.arg(0) : applyUnknown(Now);
}

Value slice(Operation &Now) {
  if (Now.Op.has(ir::Shared))
    return spanOver(Now);
  const ObjectId Id = subject(Now);
  if (!Id || Now.arg(0).isNumber())
    return Now.unknown(Now.Args);
  const Object From = *Now.Path.find(Id);
  const Term Length = Now.Path.lengthOf(Id);
  const Term Begin =
      Now.arg(1).Is == Value::None ? Term(0) : position(Now, Id, Now.arg(1));
  const Term End =
      Now.arg(2).Is == Value::None ? Length : position(Now, Id, Now.arg(2));
  if (!From.isText()) {
    if (!Begin.isConstant() || !End.isConstant() || From.HasUnlistedItems ||
        From.HasOptionalItems)
      return Now.unknown(Now.arg(0));
    llvm::SmallVector<Argument> Part;
    for (int64_t I = std::max<int64_t>(Begin.constant(), 0);
         I < std::min<int64_t>(End.constant(), From.Items.size()); ++I)
      Part.push_back({From.Items[I].Held, From.Items[I].Where});
    return gather(Now, From.Kind, Part);
  }
  Value Start = Now.arg(0);
  Start.Amount = Start.Amount + Begin;
  const bool GivesBytes = !Now.language().HasPointers &&
                          (Start.Raw || From.Kind == Storage::CBuffer);
  Object Copy = readText(Now, {Start, Now.argument(0).Where}, End - Begin,
                         GivesBytes ? Storage::Bytes : From.Kind);
  if (From.Kind == Storage::Bytes && !From.Holds)
    Copy.Shares = Sharing::IfOneByte;
  return Now.make(std::move(Copy));
}

Value joinLists(Operation &Now) {
  const Value Result = gather(Now, Storage::List, {});
  appendItems(Now, Result.Target, Now.arg(0));
  appendItems(Now, Result.Target, Now.arg(1));
  return Result;
}

Value everyOther(Operation &Now, size_t First) {
  const Object *Found = Now.Path.find(Now.arg(0).Target);
  if (!Found || Found->Kind != Storage::Dict)
    return Now.unknown(Now.Args);
  Object List = *Found;
  List.Kind = Storage::List;
  List.Items.clear();
  for (size_t I = First; I < Found->Items.size(); I += 2)
    List.Items.push_back(Found->Items[I]);
  return Now.make(std::move(List));
}

} // namespace cujit::analysis
