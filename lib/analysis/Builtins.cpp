// Dispatches builtins, and models those about lifetimes, files and exceptions.
#include "lib/analysis/Classes.h"
#include "lib/analysis/Sequences.h"
#include "lib/analysis/Texts.h"
#include "llvm/ADT/StringExtras.h"

using cujit::ir::Builtin;
using cujit::ir::Storage;
using llvm::StringRef;

namespace cujit::analysis {

static llvm::SmallVector<Argument> argumentsFrom(const Operation &X,
                                                 size_t First) {
  llvm::SmallVector<Argument> Rest;
  for (size_t I = First; I < X.Args.size(); ++I)
    Rest.push_back(X.argument(I));
  return Rest;
}

static Value extreme(Operation &X, bool Greatest) {
  const Term A = X.numberOf(X.arg(0));
  const Term B = X.numberOf(X.arg(1));
  State Second = X.S;
  if (Second.Known.assume(Fact::atLeast(Greatest ? B - A : A - B, 1)))
    X.fork(std::move(Second), Value::number(B));
  if (!X.S.Known.assume(Fact::atLeast(Greatest ? A - B : B - A, 0)))
    return X.abandon();
  return Value::number(A);
}

static Value unbox(Operation &X) {
  Value Box = X.arg(0);
  const Object *O = X.S.objectOf(Box);
  if (O && (O->Kind == Storage::CBuffer || (Box.Raw && O->isText())))
    return X.make(readCString(X, X.argument(0), Storage::Bytes));
  // A c_char_p gives a copy of the text that it points to.
  const Value Held = X.unbox(Box);
  const Object *Pointee = X.S.find(Held.Target);
  if (const Handle *Lender =
          Pointee ? X.S.findHandle(Pointee->Lender) : nullptr;
      Lender && Lender->Lib != api::Library::Driver)
    return X.make(readCString(X, {Held, X.argument(0).Where}, Storage::Bytes));
  // The value of an enumerator, such as a status, is that number.
  if (!O || O->Kind == Storage::Box ||
      (Box.isNumber() && X.S.info(Box.asSymbol()).From == Origin::Status))
    return X.unbox(Box);
  if (Box.isNumber() && X.S.findHandle(Box.asSymbol()))
    return Box;
  return X.load(Value::reference(X.S.world().field(X.S.idOf(Box), 0, "value")));
}

static Value once(Operation &X) {
  const ObjectId Cell = X.S.world().global(X.O.Name);
  if (!X.S.find(Cell)->Items.empty() || X.S.find(Cell)->Epoch)
    return X.load(Value::reference(Cell));
  const Value First = X.arg(0);
  if (First.isReference()) {
    Object &O = X.S.edit(First.Target);
    O.Static = O.External = true;
    O.PerThread = X.O.has(ir::PerThread);
    O.Open |= !O.ReadOnly && !X.O.has(ir::ReadOnly) && O.Kind != Storage::Tuple;
    if (O.Open && (O.Kind == Storage::List || O.Kind == Storage::Dict))
      O.Length.reset();
  }
  X.store(Value::reference(Cell), X.argument(0));
  return X.load(Value::reference(Cell));
}

static Value newObject(Operation &X) {
  Object Made;
  Made.Kind = Storage::Record;
  Made.Class = X.O.Name;
  Made.Home = &X.unit();
  // Python frees objects at a time that the analysis does not follow.
  Made.External = X.isPython();
  return X.make(std::move(Made));
}

static void copyFields(Operation &X, ObjectId To, ObjectId From, int Depth) {
  const auto Fields = X.S.world().identity(From).Fields;
  for (const ObjectId Field : Fields) {
    const World::Identity &Which = X.S.world().identity(Field);
    const ObjectId Target = X.S.world().field(To, Which.Element, Which.Name);
    Value Held = X.load(Value::reference(Field));
    const Object *Inner = X.S.find(Held.Target);
    if (Inner && !Held.Raw && Inner->Kind == Storage::Record &&
        !Inner->Callable && Depth > 0 && !Inner->External) {
      const ObjectId Original = Held.Target;
      Held = X.make(*Inner);
      copyFields(X, Held.Target, Original, Depth - 1);
    } else if (Inner && !Held.Raw &&
               (Inner->Kind == Storage::String ||
                Inner->Kind == Storage::Vector)) {
      Held = X.make(*Inner);
    }
    X.store(Value::reference(Target), {Held, nullptr});
  }
}

static Value copyObject(Operation &X) {
  constexpr int MaxDepth = 3;
  const ObjectId To = X.S.idOf(X.arg(0));
  const ObjectId From = X.S.idOf(X.arg(1));
  if (!To || !From)
    return applyUnknown(X);
  if (To != From) {
    const Symbol Epoch = X.newSymbol({});
    for (const ObjectId Field : X.S.world().identity(To).Fields) {
      Object &Old = X.S.edit(Field);
      Old.Items.clear();
      Old.Epoch = Epoch;
    }
    copyFields(X, To, From, MaxDepth);
  }
  return X.arg(0);
}

static void endLife(Operation &X, ObjectId Id, int Depth) {
  const Object *Found = X.S.find(Id);
  if (!Found || Found->External || Found->Moved || Found->DiedAt ||
      Found->Kind == Storage::Literal)
    return;
  const Object Old = *Found;
  Object Dead;
  Dead.Kind = Old.Kind;
  Dead.MadeAt = Old.MadeAt;
  Dead.Text = Old.Text;
  Dead.Open = true;
  Dead.DiedAt = &X.O;
  X.S.put(Id, std::move(Dead));
  if (Old.Kind == Storage::Vector && Depth > 0)
    for (const Item &Element : Old.Items)
      if (const Object *Inner = X.S.find(Element.Held.Target);
          Inner && Inner->Kind == Storage::String && !Element.Held.Raw)
        endLife(X, Element.Held.Target, Depth - 1);
}

static Value destroy(Operation &X) {
  const Value Victim = X.arg(0);
  const Value Returned = readRegister(X.S, X.F.Call->Depth, ir::ReturnReg);
  // A local that is returned by value moves to the caller.
  if (Victim.isReference() && !Victim.Raw && Victim == Returned)
    return {};
  if (X.O.Name.empty()) {
    endLife(X, Victim.Target, 1);
    return {};
  }
  if (const Object *Kept = X.S.find(Victim.Target); Kept && Kept->External) {
    X.escape(Victim);
    return {};
  }
  const ir::Function *Destructor =
      X.Engine.program().resolve(X.unit(), X.O, /*Search=*/false);
  if (Destructor && isWorthEntering(X, *Destructor))
    return applyFunction(X, *Destructor, Victim);
  X.escape(Victim);
  return {};
}

static Value own(Operation &X) {
  X.S.forEachReachable(X.Args, [&](const Value &Each) {
    if (Handle *H = X.S.findHandle(Each.asSymbol()))
      H->Owned = true;
  });
  const Value Owned = X.arg(0);
  if (const Object *O = X.S.find(Owned.Target);
      O && O->Kind != Storage::Cell && O->Kind != Storage::Record)
    X.S.edit(Owned.Target).Moved = true;
  else if (O)
    X.S.edit(Owned.Target).External = true;
  return Owned;
}

/// Takes a lock or, if named "release", gives one up. Once the count of locks
/// is unclear, one is taken to be held.
static Value lock(Operation &X) {
  const ObjectId Cell = X.S.world().global("locks held");
  std::optional<int64_t> Count = 0;
  if (X.S.HoldsLock)
    Count = X.load(Value::reference(Cell)).asConstant();
  if (Count) {
    *Count += X.O.Name == "release" ? -1 : 1;
    X.S.HoldsLock = *Count > 0;
    X.store(Value::reference(Cell), {Value::number(*Count), nullptr});
  }
  return X.unknown();
}

static Value write(Operation &X) {
  const Value Stream = X.arg(0);
  const Object *To = X.S.objectOf(Stream);
  Storage Kind = X.O.Kind != Storage::Unknown || !To ? X.O.Kind : To->Kind;
  if (To && To->Temporary && X.isPython())
    Kind = Storage::File;
  for (const Argument &Part : argumentsFrom(X, 1)) {
    if (Kind == Storage::String && To) {
      appendText(X, X.argument(0), readText(X, Part, std::nullopt, Kind));
      continue;
    }
    if (X.O.has(ir::Method) && Kind != Storage::File)
      X.escape(Part.Held);
    Argument Shown = Part;
    if (Part.Held.Raw)
      Shown.Held = X.make(readCString(X, Part, Storage::String));
    if (X.S.find(Shown.Held.Target))
      X.use(Kind == Storage::File ? Use::File : Use::Stream, Shown,
            X.S.lengthOf(Shown.Held.Target));
  }
  return X.O.has(ir::Shared) ? Stream : X.unknown({}, Origin::Result);
}

static Value readFile(Operation &X) {
  const Object *File = X.S.objectOf(X.arg(0));
  const bool IsPtx =
      File && (File->IsPtxFile || StringRef(File->Text).ends_with(".ptx"));
  if (X.Args.size() < 3) {
    if (X.O.has(ir::Method) && (!File || File->Kind != Storage::File) &&
        X.O.Name == "read")
      return applyUnknown(X);
    const Value Bytes = allocate(X, std::nullopt);
    Object &Read = X.S.edit(Bytes.Target);
    Read.Unterminated = true;
    Read.IsPtxFile = IsPtx;
    return Bytes;
  }
  const Value Target = X.arg(1);
  const std::optional<Term> Room = X.S.roomAt(Target);
  const Term Count = X.numberOf(X.arg(2));
  const Object *Buffer = X.S.find(Target.Target);
  const bool SpareIsUnset =
      Room && *Room - Count == 1 && Buffer && Buffer->MadeAt &&
      Buffer->MadeAt->has(ir::Garbage) && !Buffer->Epoch && !Buffer->Loose &&
      Buffer->Items.empty();
  X.invalidate(Target);
  // A buffer of constant size is seldom filled; one sized by the file is.
  if (Room && (*Room == Count || SpareIsUnset) && !Count.isConstant() &&
      Buffer) {
    Object &Filled = X.S.edit(Target.Target);
    Filled.Unterminated = true;
    Filled.HasUnsetByte = SpareIsUnset;
    Filled.IsPtxFile = IsPtx;
    Filled.Holds.reset();
  }
  return X.O.has(ir::Shared) ? X.arg(0) : X.unknown({}, Origin::Result);
}

static Value tempPath(Operation &X) {
  bool IsGuarded = X.O.has(ir::InTry);
  for (const Activation *In = X.F.Call; In->Caller; In = In->Caller)
    IsGuarded |= In->CallSite->has(ir::InTry);
  if (IsGuarded && X.isPython())
    X.forkThrow(X.S);
  if (const ObjectId Id = X.S.idOf(X.arg(0)); X.S.find(Id)) {
    Object &Template = X.S.edit(Id);
    Template.Temporary = true;
    Template.SameAs = NoSymbol;
    Template.Text.assign(1, ir::Hole);
    return X.O.has(ir::Shared) ? X.arg(0) : X.unknown({}, Origin::Result);
  }
  Object Path;
  Path.Kind = X.O.Kind;
  Path.Temporary = true;
  const Value Made = X.make(std::move(Path));
  // The object that tempfile returns is both a path and a file with a name.
  X.store(Value::reference(X.S.world().field(Made.Target, 0, "name")),
          {Made, nullptr});
  return Made;
}

static Value catches(Operation &X) {
  if (X.O.Name.empty() ||
      llvm::is_contained(llvm::split(X.O.Name, ' '), X.S.Exception))
    return Value::number(1);
  // Class hierarchies are not followed, so either outcome is a guess.
  State Caught = X.S;
  Caught.Unsure |= !X.S.Exception.empty();
  X.fork(std::move(Caught), Value::number(1));
  X.S.Unsure = true;
  return Value::number(0);
}

static Value readAll(Operation &X, Use::Kind How) {
  // Code that looks at how a text ends goes on to deal with the terminator.
  if (const Object *Text = X.S.find(X.arg(0).Target);
      Text && Text->Holds && X.O.Name == "endswith")
    X.S.edit(X.arg(0).Target).Holds->Terminated.reset();
  for (const Argument &Each : argumentsFrom(X, 0))
    X.use(How, Each);
  return X.O.Which == Builtin::Derive ? pureResult(X, X.O.Name)
                                      : X.unknown({}, Origin::Result);
}

static Value compareText(Operation &X) {
  const Value A =
      X.make(readText(X, X.argument(0), std::nullopt, Storage::String));
  const Value B =
      X.make(readText(X, X.argument(1), std::nullopt, Storage::String));
  const auto Difference = textDifference(X.S, A, B);
  return Difference ? X.test(Fact::differs(*Difference, 0))
                    : pureResult(X, "compare");
}

static Value fillBytes(Operation &X) {
  const Value Target = X.arg(0);
  const bool Whole = X.S.roomAt(Target) == X.numberOf(X.arg(2));
  X.invalidate(Target);
  if (X.S.find(Target.Target)) {
    Object &Filled = X.S.edit(Target.Target);
    Filled.Zeroed = Whole && X.arg(1).isNull();
    Filled.Holds.reset();
  }
  return Target;
}

static Value dispatch(Operation &X) {
  const Storage Kind = X.O.Kind;
  switch (X.O.Which) {
  case Builtin::Unknown:
    return applyUnknown(X);
  case Builtin::Derive:
  case Builtin::Inspect:
    return readAll(X, Use::Peek);
  case Builtin::Identity:
    return X.arg(0);
  case Builtin::Uninitialised:
    return X.unknown({}, Origin::Uninitialised);
  case Builtin::Doubt:
    if (const Value Held = X.load(X.arg(0));
        Held.asConstant() ||
        X.S.info(Held.asSymbol()).From == Origin::Uninitialised)
      X.store(X.arg(0), {X.unknown(), nullptr});
    return {};
  case Builtin::Guess:
    X.S.Unsure = true;
    return X.unknown();
  case Builtin::Missing: {
    const Object *Cell = X.S.objectOf(X.arg(0));
    return Value::number(Cell && !Cell->Items.empty() &&
                                 Cell->Items[0].Held.Is == Value::Unset
                             ? 1
                             : 0);
  }
  case Builtin::Minimum:
  case Builtin::Maximum:
    return extreme(X, X.O.Which == Builtin::Maximum);
  case Builtin::Unbox:
    return unbox(X);
  case Builtin::IsInstance:
    return isInstance(X);
  case Builtin::Once:
    return once(X);
  case Builtin::Allocate:
    return allocate(X, X.Args.empty() ? std::nullopt
                                      : std::optional(X.numberOf(X.arg(0))));
  case Builtin::Reallocate:
    X.escape(X.arg(0));
    return allocate(X, X.numberOf(X.arg(1)));
  case Builtin::Gather:
    return gather(X, Kind, argumentsFrom(X, 0));
  case Builtin::NewObject:
    return newObject(X);
  case Builtin::CopyObject:
    return copyObject(X);
  case Builtin::Destroy:
    return destroy(X);
  case Builtin::Retarget:
    return retarget(X);
  case Builtin::Own:
    return own(X);
  case Builtin::Lock:
    return lock(X);
  case Builtin::Data:
  case Builtin::End:
    return pointerInto(X, X.O.Which == Builtin::End);
  case Builtin::Size:
  case Builtin::Capacity:
    return sizeOf(X, X.O.Which == Builtin::Capacity);
  case Builtin::Resize:
    return resize(X, X.Args.size() > 1 ? X.numberOf(X.arg(1)) : Term(0));
  case Builtin::Reserve:
    return reserve(X);
  case Builtin::Shrink: {
    const ObjectId Id = X.S.idOf(X.arg(0));
    if (!X.S.find(Id) || X.Args.size() > 1 ||
        (X.isPython() && !X.S.find(Id)->Holds))
      return applyUnknown(X);
    resize(X, X.S.lengthOf(Id) - 1);
    return X.unknown();
  }
  case Builtin::Push:
    return push(X);
  case Builtin::Append:
    return append(X);
  case Builtin::Assign:
    return assign(X);
  case Builtin::Item:
    return item(X);
  case Builtin::SetItem:
    return setItem(X);
  case Builtin::HasItem:
    return hasItem(X);
  case Builtin::Slice:
    return slice(X);
  case Builtin::Keys:
  case Builtin::Values:
    return everyOther(X, X.O.Which == Builtin::Values ? 1 : 0);
  case Builtin::Convert:
    return convert(X);
  case Builtin::Concatenate:
    return concatenate(X, argumentsFrom(X, 0), Kind);
  case Builtin::Format:
    return format(X, Kind);
  case Builtin::Join:
    return join(X);
  case Builtin::Strip:
    return strip(X);
  case Builtin::Pad:
    return pad(X);
  case Builtin::CString:
    if (X.O.has(ir::Shared) && !X.arg(0).Raw)
      return X.arg(0);
    return X.make(readCString(X, X.argument(0), Kind));
  case Builtin::CompareText:
    return compareText(X);
  case Builtin::CopyBytes:
    return copyBytes(X);
  case Builtin::FillBytes:
    return fillBytes(X);
  case Builtin::Write:
    return write(X);
  case Builtin::ReadFile:
    return readFile(X);
  case Builtin::TempPath:
    return tempPath(X);
  case Builtin::Delete:
    X.Engine.notify(&Observer::onDelete, X.place(), X.argument(0), X.S);
    return X.unknown({}, Origin::Result);
  case Builtin::Raise:
    X.S.Exception = X.O.Name;
    if (!X.F.Call->Caller)
      X.S.LeftAt = &X.O.Where;
    for (const Value &Carried : X.Args)
      X.escape(Carried);
    return readAll(X, Use::Escape);
  case Builtin::Catches:
    return catches(X);
  case Builtin::Halt:
    X.S.LeftAt = &X.O.Where;
    readAll(X, Use::Escape);
    X.Engine.leave(Exit::Halt, X.S, {});
    return X.abandon();
  }
  return {};
}

Value applyBuiltin(Operation &X) {
  // In Python even a call that gives nothing can be an argument.
  const Value Result = dispatch(X);
  return Result.Is == Value::Unset ? Value::none() : Result;
}

} // namespace cujit::analysis
