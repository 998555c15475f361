// Dispatches builtins, and models those about lifetimes, files and exceptions.
#include "lib/analysis/Classes.h"
#include "lib/analysis/Launches.h"
#include "lib/analysis/Ownership.h"
#include "lib/analysis/Sequences.h"
#include "lib/analysis/Texts.h"
#include "llvm/ADT/StringExtras.h"

using cujit::ir::Builtin;
using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {

static llvm::SmallVector<Argument> argumentsFrom(const Operation &Now,
                                                 size_t First) {
  llvm::SmallVector<Argument> Rest;
  for (size_t I = First; I < Now.Args.size(); ++I)
    Rest.push_back(Now.argument(I));
  return Rest;
}

static Value extreme(Operation &Now, bool Greatest) {
  const Term A = Now.numberOf(Now.arg(0));
  const Term B = Now.numberOf(Now.arg(1));
  State Second = Now.Path;
  if (Second.Known.assume(Fact::atLeast(Greatest ? B - A : A - B, 1)))
    Now.fork(std::move(Second), Value::number(B));
  if (!Now.Path.Known.assume(Fact::atLeast(Greatest ? A - B : B - A, 0)))
    return Now.abandon();
  return Value::number(A);
}

static Value unbox(Operation &Now) {
  Value Box = Now.arg(0);
  const Object *O = Now.Path.objectOf(Box);
  if (O && (O->Kind == Storage::CBuffer || (Box.Raw && O->isText())))
    return Now.make(readCString(Now, Now.argument(0), Storage::Bytes));
  // A c_char_p gives a copy of the text that it points to.
  const Value Held = Now.unbox(Box);
  const Object *Pointee = Now.Path.find(Held.Target);
  const Handle *Lender =
      Pointee ? Now.Path.findHandle(Pointee->Lender) : nullptr;
  const bool BoxesBytes = O && O->Kind == Storage::Box && Pointee &&
                          Pointee->Kind == Storage::Bytes && !Held.Raw;
  if (BoxesBytes || (Lender && Lender->Lib != api::Library::Driver))
    return Now.make(
        readCString(Now, {Held, Now.argument(0).Where}, Storage::Bytes));
  // The value of an enumerator, such as a status, is that number.
  if (!O || O->Kind == Storage::Box ||
      (Box.isNumber() && Now.Path.info(Box.asSymbol()).From == Origin::Status))
    return Now.unbox(Box);
  if (Box.isNumber() && Now.Path.findHandle(Box.asSymbol()))
    return Box;
  return Now.load(
      Value::reference(Now.Path.world().field(Now.Path.idOf(Box), 0, "value")));
}

static Value once(Operation &Now) {
  const ObjectId Cell = Now.Path.world().global(Now.Op.Name);
  if (!Now.Path.find(Cell)->Items.empty() || Now.Path.find(Cell)->Epoch)
    return Now.load(Value::reference(Cell));
  const Value First = Now.arg(0);
  if (First.isReference()) {
    Object &O = Now.Path.edit(First.Target);
    O.Static = O.External = true;
    O.PerThread = Now.Op.has(ir::PerThread);
    O.HasUnlistedItems |=
        !O.ReadOnly && !Now.Op.has(ir::ReadOnly) && O.Kind != Storage::Tuple;
    if (O.HasUnlistedItems &&
        (O.Kind == Storage::List || O.Kind == Storage::Dict))
      O.Length.reset();
  }
  Now.store(Value::reference(Cell), Now.argument(0));
  return Now.load(Value::reference(Cell));
}

static Value newObject(Operation &Now) {
  Object Made;
  Made.Kind = Storage::Record;
  Made.Class = Now.Op.Name;
  Made.Home = &Now.unit();
  // Python frees objects at a time that the analysis does not follow.
  Made.External = !Now.language().VariablesOwnObjects;
  return Now.make(std::move(Made));
}

static void copyFields(Operation &Now, ObjectId To, ObjectId From, int Depth) {
  const auto Fields = Now.Path.world().identity(From).Fields;
  for (const ObjectId Field : Fields) {
    const World::Identity &Which = Now.Path.world().identity(Field);
    const ObjectId Target =
        Now.Path.world().field(To, Which.Element, Which.Name);
    Value Held = Now.load(Value::reference(Field));
    const Object *Inner = Now.Path.find(Held.Target);
    if (Inner && !Held.Raw && Inner->Kind == Storage::Record &&
        !Inner->Callable && Depth > 0 && !Inner->External) {
      const ObjectId Original = Held.Target;
      Held = Now.make(*Inner);
      copyFields(Now, Held.Target, Original, Depth - 1);
    } else if (Inner && !Held.Raw &&
               (Inner->Kind == Storage::String ||
                Inner->Kind == Storage::Vector)) {
      Held = Now.make(*Inner);
    }
    Now.store(Value::reference(Target), {Held, nullptr});
  }
}

static Value copyObject(Operation &Now) {
  constexpr int MaxDepth = 3;
  const ObjectId To = Now.Path.idOf(Now.arg(0));
  const ObjectId From = Now.Path.idOf(Now.arg(1));
  if (!To || !From)
    return applyUnknown(Now);
  if (To != From) {
    const Symbol Epoch = Now.newSymbol({});
    for (const ObjectId Field : Now.Path.world().identity(To).Fields) {
      Object &Old = Now.Path.edit(Field);
      Old.Items.clear();
      Old.Epoch = Epoch;
    }
    copyFields(Now, To, From, MaxDepth);
    if (Now.Path.find(To) && Now.Path.find(From)) {
      SymbolSet Sources = Now.Path.sourcesOf(Now.arg(1));
      Object &Copy = Now.Path.edit(To);
      Copy.Sources = std::move(Sources);
      Copy.Epoch = Epoch;
    }
  }
  return Now.arg(0);
}

/// Takes a lock or, if named "release", gives one up. Once the count of locks
/// is unclear, one is taken to be held.
static Value lock(Operation &Now) {
  const ObjectId Cell = Now.Path.world().global("locks held");
  std::optional<int64_t> Count = 0;
  if (Now.Path.HoldsLock)
    Count = Now.load(Value::reference(Cell)).asConstant();
  if (Count) {
    *Count += Now.Op.Name == "release" ? -1 : 1;
    Now.Path.HoldsLock = *Count > 0;
    Now.store(Value::reference(Cell), {Value::number(*Count), nullptr});
  }
  return Now.unknown();
}

static Value write(Operation &Now) {
  const Value Stream = Now.arg(0);
  const Object *To = Now.Path.objectOf(Stream);
  Storage Kind =
      Now.Op.Kind != Storage::Unknown || !To ? Now.Op.Kind : To->Kind;
  if (To && To->Temporary && Now.language().HasDynamicTypes)
    Kind = Storage::File;
  for (const Argument &Part : argumentsFrom(Now, 1)) {
    if (Kind == Storage::String && To) {
      appendText(Now, Now.argument(0), readText(Now, Part, std::nullopt, Kind));
      continue;
    }
    if (Now.Op.has(ir::Method) && Kind != Storage::File)
      Now.escape(Part.Held);
    Argument Shown = Part;
    if (Part.Held.Raw)
      Shown.Held = Now.make(readCString(Now, Part, Storage::String));
    if (Now.Path.find(Shown.Held.Target))
      Now.use(Kind == Storage::File ? Use::File : Use::Stream, Shown,
              Now.Path.lengthOf(Shown.Held.Target));
  }
  return Now.Op.has(ir::Shared) ? Stream : Now.unknown({}, Origin::Result);
}

static Value readFile(Operation &Now) {
  const Object *File = Now.Path.objectOf(Now.arg(0));
  const bool IsPtx =
      File && (File->IsPtxFile || StringRef(File->Text).ends_with(".ptx"));
  if (Now.Args.size() < 3) {
    if (Now.Op.has(ir::Method) && (!File || File->Kind != Storage::File) &&
        Now.Op.Name == "read")
      return applyUnknown(Now);
    const Value Bytes = allocate(Now, std::nullopt);
    Object &Read = Now.Path.edit(Bytes.Target);
    Read.Unterminated = true;
    Read.IsPtxFile = IsPtx;
    return Bytes;
  }
  const Value Target = Now.arg(1);
  const std::optional<Term> Room = Now.Path.roomAt(Target);
  const Term Count = Now.numberOf(Now.arg(2));
  const Object *Buffer = Now.Path.find(Target.Target);
  const bool SpareIsUnset =
      Room && *Room - Count == 1 && Buffer && Buffer->MadeAt &&
      Buffer->MadeAt->has(ir::Garbage) && !Buffer->Epoch &&
      !Buffer->HasOptionalItems && Buffer->Items.empty();
  Now.invalidate(Target);
  // A buffer of constant size is seldom filled; one sized by the file is.
  if (Room && (*Room == Count || SpareIsUnset) && !Count.isConstant() &&
      Buffer) {
    Object &Filled = Now.Path.edit(Target.Target);
    Filled.Unterminated = true;
    Filled.HasUnsetByte = SpareIsUnset;
    Filled.IsPtxFile = IsPtx;
    Filled.Holds.reset();
  }
  return Now.Op.has(ir::Shared) ? Now.arg(0) : Now.unknown({}, Origin::Result);
}

static Value tempPath(Operation &Now) {
  bool IsGuarded = Now.Op.has(ir::InTry);
  for (const Activation *In = Now.Scope.Call; In->Caller; In = In->Caller)
    IsGuarded |= In->CallSite->has(ir::InTry);
  if (IsGuarded && Now.language().FailuresRaise)
    Now.forkThrow(Now.Path);
  if (const ObjectId Id = Now.Path.idOf(Now.arg(0)); Now.Path.find(Id)) {
    Object &Template = Now.Path.edit(Id);
    Template.Temporary = true;
    Template.SameAs = NoSymbol;
    Template.Text.assign(1, ir::Hole);
    return Now.Op.has(ir::Shared) ? Now.arg(0)
                                  : Now.unknown({}, Origin::Result);
  }
  Object Path;
  Path.Kind = Now.Op.Kind;
  Path.Temporary = true;
  const Value Made = Now.make(std::move(Path));
  // The object that tempfile returns is both a path and a file with a name.
  Now.store(Value::reference(Now.Path.world().field(Made.Target, 0, "name")),
            {Made, nullptr});
  return Made;
}

static Value catches(Operation &Now) {
  if (Now.Op.Name.empty() ||
      llvm::is_contained(llvm::split(Now.Op.Name, ' '), Now.Path.Exception))
    return Value::number(1);
  // Class hierarchies are not followed, so either outcome is a guess.
  State Caught = Now.Path;
  Caught.Unsure |= !Now.Path.Exception.empty();
  Now.fork(std::move(Caught), Value::number(1));
  Now.Path.Unsure = true;
  return Value::number(0);
}

static Value readAll(Operation &Now, Use::Kind How) {
  // Code that looks at how a text ends goes on to deal with the terminator.
  if (const Object *Text = Now.Path.find(Now.arg(0).Target);
      Text && Text->Holds && Now.Op.Name == "endswith")
    Now.Path.edit(Now.arg(0).Target).Holds->Terminated.reset();
  for (const Argument &Each : argumentsFrom(Now, 0))
    Now.use(How, Each);
  return Now.Op.Which == Builtin::Derive ? pureResult(Now, Now.Op.Name)
                                         : Now.unknown({}, Origin::Result);
}

/// The text at a computed address, such as `end + 1`, is the same each time.
static Value comparedText(Operation &Now, size_t Index) {
  Argument Text = Now.argument(Index);
  if (const Object *Whole = Now.Path.find(Text.Held.Target);
      Whole && Whole->SameAs && Text.Held.Amount != 0) {
    std::string Name = "text at";
    llvm::raw_string_ostream Key(Name);
    addToKey(Key << Whole->Epoch, Text.Held);
    Symbol &Known = Now.Path.world().pureResult(Name);
    if (!Known)
      Known = Now.unknown(Text.Held).asSymbol();
    Text.Held = Value::symbol(Known);
  }
  return Now.make(readText(Now, Text, std::nullopt, Storage::String));
}

static Value compareText(Operation &Now) {
  const Value A = comparedText(Now, 0);
  const Value B = comparedText(Now, 1);
  const auto Difference = textDifference(Now.Path, A, B);
  return Difference ? Now.test(Fact::differs(*Difference, 0))
                    : pureResult(Now, "compare");
}

static Value fillBytes(Operation &Now) {
  const Value Target = Now.arg(0);
  const bool Whole = Now.Path.roomAt(Target) == Now.numberOf(Now.arg(2));
  Now.invalidate(Target);
  if (Now.Path.find(Target.Target)) {
    Object &Filled = Now.Path.edit(Target.Target);
    Filled.Zeroed = Whole && Now.arg(1).isNull();
    Filled.Holds.reset();
  }
  return Target;
}

/// The definition of a function that was taken for an allocator by its name.
static const ir::Function *allocatorBehind(Operation &Now) {
  if (Now.Op.Name.empty() || !Now.Path.isTracked(Now.arg(0)))
    return nullptr;
  const ir::Function *Found =
      Now.Engine.program().resolve(Now.unit(), Now.Op, /*Search=*/true);
  return Found && Found->Parameters == 1 && isWorthEntering(Now, *Found)
             ? Found
             : nullptr;
}

static Value dispatch(Operation &Now) {
  const Storage Kind = Now.Op.Kind;
  switch (Now.Op.Which) {
  case Builtin::Unknown:
    return applyUnknown(Now);
  case Builtin::Derive:
  case Builtin::Inspect:
    return readAll(Now, Use::Peek);
  case Builtin::Identity:
    return Now.arg(0);
  case Builtin::Typed:
    return typed(Now);
  case Builtin::Uninitialised:
    return Now.unknown({}, Origin::Uninitialised);
  case Builtin::Doubt:
    if (const Value Held = Now.load(Now.arg(0));
        Held.asConstant() ||
        Now.Path.info(Held.asSymbol()).From == Origin::Uninitialised)
      Now.store(Now.arg(0), {Now.unknown(), nullptr});
    return {};
  case Builtin::Guess:
    Now.Path.Unsure = true;
    return Now.unknown();
  case Builtin::Missing: {
    const Object *Cell = Now.Path.objectOf(Now.arg(0));
    return Value::number(Cell && !Cell->Items.empty() &&
                                 Cell->Items[0].Held.Is == Value::Unset
                             ? 1
                             : 0);
  }
  case Builtin::Minimum:
  case Builtin::Maximum:
    return extreme(Now, Now.Op.Which == Builtin::Maximum);
  case Builtin::Unbox:
    return unbox(Now);
  case Builtin::IsInstance:
    return isInstance(Now);
  case Builtin::Once:
    return once(Now);
  case Builtin::Allocate:
    if (const ir::Function *Own = allocatorBehind(Now))
      return applyFunction(Now, *Own, Now.Args);
    return allocate(Now, Now.Args.empty()
                             ? std::nullopt
                             : std::optional(Now.numberOf(Now.arg(0))));
  case Builtin::Reallocate:
    Now.escape(Now.arg(0));
    Now.relocate(Now.arg(0).Target);
    return allocate(Now, Now.numberOf(Now.arg(1)));
  case Builtin::Gather:
    return gather(Now, Kind, argumentsFrom(Now, 0));
  case Builtin::NewObject:
    return newObject(Now);
  case Builtin::CopyObject:
    return copyObject(Now);
  case Builtin::Destroy:
    return destroy(Now);
  case Builtin::Retarget:
    return retarget(Now);
  case Builtin::Disown:
    return disown(Now);
  case Builtin::Reach:
    return reach(Now);
  case Builtin::Own:
    return own(Now);
  case Builtin::Lock:
    return lock(Now);
  case Builtin::Data:
  case Builtin::End:
    return pointerInto(Now, Now.Op.Which == Builtin::End);
  case Builtin::Size:
  case Builtin::Capacity:
    return sizeOf(Now, Now.Op.Which == Builtin::Capacity);
  case Builtin::Resize:
    return resize(Now,
                  Now.Args.size() > 1 ? Now.numberOf(Now.arg(1)) : Term(0));
  case Builtin::Reserve:
    return reserve(Now);
  case Builtin::Shrink: {
    const ObjectId Id = Now.Path.idOf(Now.arg(0));
    if (!Now.Path.find(Id) || Now.Args.size() > 1 ||
        (Now.language().HasDynamicTypes && !Now.Path.find(Id)->Holds))
      return applyUnknown(Now);
    resize(Now, Now.Path.lengthOf(Id) - 1);
    return Now.unknown();
  }
  case Builtin::Push:
    return push(Now);
  case Builtin::Append:
    return append(Now);
  case Builtin::Assign:
    return assign(Now);
  case Builtin::Splice:
    return splice(Now);
  case Builtin::Item:
    return item(Now);
  case Builtin::SetItem:
    return setItem(Now);
  case Builtin::HasItem:
    return hasItem(Now);
  case Builtin::Slice:
    return slice(Now);
  case Builtin::Keys:
  case Builtin::Values:
    return everyOther(Now, Now.Op.Which == Builtin::Values ? 1 : 0);
  case Builtin::Convert:
    return convert(Now);
  case Builtin::Concatenate:
    return concatenate(Now, argumentsFrom(Now, 0), Kind);
  case Builtin::Format:
    return format(Now, Kind);
  case Builtin::Join:
    return join(Now);
  case Builtin::Strip:
    return strip(Now);
  case Builtin::Pad:
    return pad(Now);
  case Builtin::CString:
    if (Now.Op.has(ir::Shared) && !Now.arg(0).Raw)
      return Now.arg(0);
    return Now.make(readCString(Now, Now.argument(0), Kind));
  case Builtin::CompareText:
    return compareText(Now);
  case Builtin::CopyBytes:
    return copyBytes(Now);
  case Builtin::FillBytes:
    return fillBytes(Now);
  case Builtin::Write:
    return write(Now);
  case Builtin::ReadFile:
    return readFile(Now);
  case Builtin::TempPath:
    return tempPath(Now);
  case Builtin::Delete:
    Now.Engine.notify(&Observer::onDelete, Now.place(), Now.argument(0),
                      Now.Path);
    return Now.unknown({}, Origin::Result);
  case Builtin::Raise:
    Now.Path.Exception = Now.Op.Name;
    if (!Now.Scope.Call->Caller)
      Now.Path.LeftAt = &Now.Op.Where;
    for (const Value &Carried : Now.Args)
      Now.escape(Carried);
    return readAll(Now, Use::Escape);
  case Builtin::Catches:
    return catches(Now);
  case Builtin::Halt:
    Now.Path.LeftAt = &Now.Op.Where;
    readAll(Now, Use::Escape);
    Now.Engine.leave(Exit::Halt, Now.Path, {});
    return Now.abandon();
  }
  return {};
}

Value applyBuiltin(Operation &Now) {
  // In Python even a call that gives nothing can be an argument.
  const Value Result = dispatch(Now);
  return Result.Is == Value::Unset ? Value::none() : Result;
}

} // namespace cujit::analysis
