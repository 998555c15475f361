// Registers, variables and memory.
#include "lib/analysis/Operation.h"
#include "lib/analysis/ResultTuples.h"
#include "lib/analysis/Texts.h"
#include "lib/api/Hints.h"

using cujit::ir::Opcode;
using cujit::ir::Storage;

namespace cujit::analysis {

/// Elements beyond this index are not kept.
static constexpr int64_t MaxItems = 256;

Operation::Operation(Executor &Engine, Frame &Scope, const ir::Op &Op,
                     State &Path, Outcomes &Next)
    : Engine(Engine), Scope(Scope), Op(Op), Path(Path), Next(Next) {
  for (const ir::Reg Arg : Op.Args)
    Args.push_back(readRegister(Path, Scope.Call->Depth, Arg));
}

bool Operation::run() {
  Path.UnreadEpoch = NoSymbol;
  noticeTupleOperands(*this);
  Value Result = evaluate();
  if (!Abandoned)
    conclude(Path, std::move(Result));
  return !Abandoned;
}

void Operation::conclude(State &S, Value Result) const {
  if (!Op.LastUses.empty())
    llvm::erase_if(S.Registers, [&](const State::Register &R) {
      return R.Depth == Scope.Call->Depth &&
             llvm::is_contained(Op.LastUses, R.Number);
    });
  if (!Op.has(ir::Discarded))
    writeRegister(S, Scope.Call->Depth, Op.Result, std::move(Result));
}

void Operation::fork(State Other, Value Result) {
  conclude(Other, std::move(Result));
  Next.Normal.push_back(std::move(Other));
}

void Operation::forkThrow(State Other, llvm::StringRef ClassName) {
  Other.Exception = ClassName;
  if (!Scope.Call->Caller)
    Other.LeftAt = &Op.Where;
  Next.Thrown.push_back(std::move(Other));
}

Value Operation::abandon() {
  Abandoned = true;
  return {};
}

World::Key Operation::nextKey(uint64_t Kind) {
  return {Scope.Call, &Op, Scope.Tick, (Kind << 32) | Made++};
}

Symbol Operation::newSymbol(const SymbolInfo &Info) {
  // Paths may reach this operation with different things to make.
  return Path.world().symbol(
      nextKey((static_cast<uint64_t>(Info.From) << 24) ^
              (reinterpret_cast<uintptr_t>(Info.Api) & 0xFFFFFF)),
      Info);
}

Value Operation::make(Object Added) {
  if (!Added.MadeAt)
    Added.MadeAt = &Op;
  const bool Raw = Added.Kind == Storage::Array ||
                   Added.Kind == Storage::Heap ||
                   Added.Kind == Storage::Literal;
  const ObjectId Id = Path.world().object(nextKey(0));
  Path.put(Id, std::move(Added));
  return Value::reference(Id, Raw);
}

Value Operation::unknown(llvm::ArrayRef<Value> MadeFrom, Origin From) {
  SymbolInfo Info;
  Info.From = From;
  Info.MadeAt = &Op;
  for (const Value &V : MadeFrom)
    llvm::append_range(Info.Sources, Path.sourcesOf(V));
  return Value::symbol(newSymbol(Info));
}

Value Operation::test(const Fact &Tested) {
  if (Tested.Subject.isConstant())
    return Value::number(Path.Known.allows(Tested) ? 1 : 0);
  return Value::symbol(Path.world().testOf(Tested));
}

Term Operation::numberOf(const Value &V) {
  const Value Plain = unbox(V);
  return Plain.isNumber() ? Plain.Amount : unknown(V).Amount;
}

Value Operation::unbox(const Value &V) {
  const Object *Box = language().BoxesScalars ? Path.objectOf(V) : nullptr;
  if (Box && Box->Kind == Storage::Box && !Box->Items.empty())
    return Box->Items[0].Held;
  return V;
}

/// The first byte of a text is zero exactly when the text is empty.
static Value firstByte(Operation &Now, const HeldOutput &Text) {
  SymbolInfo Info;
  Info.Bounds = {0, 255};
  const Term Byte = Term::of(Now.newSymbol(Info));
  const Term Size = Term::of(Text.Size);
  const int Empty = Text.Output->EmptySize.value_or(0);
  Now.Path.Known.addChoice(
      {{{Fact::equal(Byte, 0), Fact::atMost(Size, Empty)}, {}},
       {{Fact::atLeast(Byte, 1), Fact::atLeast(Size, Empty + 1)}, {}}});
  return Value::number(Byte);
}

/// An element at an unknown index, the same until anything is stored there.
static Value elementAt(Operation &Now, ObjectId Id, const Term &Index) {
  const Object &From = *Now.Path.find(Id);
  std::string Name;
  llvm::raw_string_ostream Key(Name);
  Key << "[]" << Id << '@' << From.Epoch;
  addToKey(Key, Value::number(Index));
  for (const Item &Element : From.Items)
    addToKey(Key, Element.Held);
  Symbol &Known = Now.Path.world().pureResult(Name);
  if (!Known) {
    const Value Element =
        Now.unknown({Value::reference(Id), Value::number(Index)},
                    Now.Path.world().identity(Id).From);
    Known = Now.Path.world().freshSymbol(Now.Path.info(Element.asSymbol()));
  }
  return Value::symbol(Known);
}

Value Operation::load(const Value &Pointer) {
  const ObjectId Id = Path.idOf(Pointer);
  const Object *From = Path.find(Id);
  if (!From)
    return unknown(Pointer);
  const Term Offset = Pointer.isReference() ? Pointer.Amount : Term(0);
  // Code that looks at the bytes may be checking for the terminator.
  if (From->Unterminated) {
    Path.edit(Id).Unterminated = false;
    return unknown(Pointer);
  }
  if (From->Holds || From->Lender) {
    use(Use::Peek, {Pointer, &Op.Where});
    const std::optional<HeldOutput> Held = Path.find(Id)->Holds;
    if (Held && Held->Terminated == true &&
        Offset == Held->Start + Term::of(Held->Size) - 1 &&
        Offset != Held->Start)
      return Value::number(0);
    return Held && Offset == Held->Start && !Held->Binary
               ? firstByte(*this, *Held)
               : unknown(Pointer);
  }
  if (!Offset.isConstant())
    return elementAt(*this, Id, Offset);

  const auto Index = static_cast<size_t>(Offset.constant());
  if (Index < From->Items.size() &&
      From->Items[Index].Held.Is != Value::Unset &&
      !(From->HasOptionalItems && From->isGrowable())) {
    Value Held = From->Items[Index].Held;
    if (From->Kind == Storage::Cell && !Held.Via)
      Held.Via = Id;
    return Held;
  }
  const World::Identity &Which = Path.world().identity(Id);
  SymbolInfo Info;
  Info.From = From->Epoch ? Origin::Unknown : Which.From;
  Info.MadeAt = &Op;
  if (api::hints(api::Hint::Version,
                 Which.Name.substr(Which.Name.rfind(':') + 1)))
    Info.From = Origin::OtherVersion;
  // A part of an unknown result depends on what the whole depended on.
  if (const Symbol Whole =
          Path.world().identity(Which.Parent ? Which.Parent : Id).Pointer) {
    Info.Sources = Path.info(Whole).Sources;
    // A test of an enumerator's name is a test of the status.
    if (Path.info(Whole).From == Origin::Status)
      Info.Sources.push_back(Whole);
  }
  if (const Object *Parent = Path.find(Which.Parent))
    llvm::append_range(Info.Sources, Parent->Sources);
  Value Held = Value::symbol(Path.world().symbol(
      {nullptr, nullptr, (uint64_t{Id} << 32) | From->Epoch, Index}, Info));
  if (From->Kind == Storage::Cell)
    Held.Via = Id;
  return Held;
}

static void storeByte(State &Path, Object &Into, const Term &Offset,
                      const Value &Byte) {
  const bool WasKnown = Into.hasExactText();
  Into.Text =
      WasKnown && Byte.isNull() && Offset.isConstant() && Offset.constant() >= 0
          ? Into.Text.substr(0, Offset.constant())
          : std::string(1, ir::Hole);
  Into.Unterminated = false;
  if (!Into.Holds)
    return;
  const Term PastEnd = Offset - Into.Holds->Start - Term::of(Into.Holds->Size);
  const bool Harmless = Path.Known.proves(Fact::atLeast(PastEnd, 0)) ||
                        (PastEnd == -1 && Byte.isNull());
  if (!Harmless || Into.Holds->Terminated != true)
    Into.Holds->Terminated.reset();
}

void Operation::store(const Value &Pointer, const Argument &Stored) {
  const ObjectId Id = Path.idOf(Pointer);
  if (!Id)
    return escape(Stored.Held);
  Value Held = Stored.Held;
  Held.Via = NoObject;
  if (const Object *Buffer =
          Held.isReference() ? Path.find(Held.Target) : nullptr;
      Buffer && Buffer->Holds && !Held.Expects &&
      (Held.Raw || !language().VariablesOwnObjects))
    Held.Expects = Buffer->Holds->FetchedAt.At;
  const Term Offset = Pointer.isReference() ? Pointer.Amount : Term(0);

  if (const Object *Old = Path.find(Id);
      Old && Old->Kind == Storage::Cell && Held.isReference() &&
      Path.find(Held.Target) && Path.find(Held.Target)->Temporary)
    Engine.notify(&Observer::onReplace, load(Pointer), Held, Op, Path);
  const bool IsNew = !Path.find(Id);
  Object &Into = Path.edit(Id);
  if (IsNew)
    Into.Kind = Storage::Cell;
  if (Into.Holds || Into.Unterminated || Into.Kind == Storage::String ||
      (Into.isText() && Into.Text != llvm::StringRef(&ir::Hole, 1)))
    return storeByte(Path, Into, Offset, Held);

  const int64_t Index = Offset.isConstant() ? Offset.constant() : -1;
  if (Index >= 0 && Index < MaxItems &&
      !(Into.HasOptionalItems && Into.isGrowable())) {
    if (Into.Items.size() <= static_cast<size_t>(Index))
      Into.Items.resize(Index + 1);
    Into.Items[Index] = {Held, Stored.Where};
    return;
  }
  // Somewhere unknown: usually the next free slot, so what is there stays.
  Into.HasUnlistedItems = Into.HasOptionalItems = true;
  if (!Into.isText())
    Into.Epoch = newSymbol({});
  escape(Held);
}

void Operation::use(Use::Kind How, const Argument &Subject,
                    std::optional<Term> Extent, Storage Into,
                    const ApiCall *By) {
  const ObjectId Id = Subject.Held.Target;
  const Object *Used = Path.find(Id);
  if (!Used)
    return;
  Engine.notify(&Observer::onUse,
                Use{How, place(), Subject.Held, Subject.Where,
                    std::move(Extent), Into, By},
                Path);
  if (Used->Holds && !Used->Holds->WasRead)
    Path.edit(Id).Holds->WasRead = true;
}

void Operation::escape(const Value &V) {
  Path.forEachReachable(V, [&](const Value &Each) {
    if (Handle *H = Path.findHandle(Each.asSymbol()))
      H->Escaped = true;
  });
}

void Operation::relocate(ObjectId Id) {
  const Object *Moving = Path.find(Id);
  if (!Moving || !(Moving->HasLentPointer || Moving->Kind == Storage::Heap))
    return;
  auto PointsInto = [&](const Item &Each) {
    return Each.Held.Target == Id && Each.Held.Raw && !Each.Held.Stale;
  };
  llvm::SmallVector<ObjectId> Holders;
  Path.Objects.forEachDifference(ObjectTable(), [&](ObjectId Holder) {
    if (llvm::any_of(Path.find(Holder)->Items, PointsInto))
      Holders.push_back(Holder);
    return true;
  });
  for (const ObjectId Holder : Holders)
    for (Item &Each : Path.edit(Holder).Items)
      Each.Held.Stale |= PointsInto(Each);
  for (State::Register &Each : Path.Registers)
    if (Each.Number == ir::ReturnReg && Each.Depth == Scope.Call->Depth)
      Each.Held.Stale |= Each.Held.Target == Id && Each.Held.Raw;
}

static void forgetContents(Object &Changed, bool MayResize, Symbol Epoch) {
  Changed.HasUnlistedItems = true;
  Changed.Epoch = Epoch;
  Changed.CopyOf = NoSymbol;
  Changed.Zeroed = Changed.Unterminated = false;
  Changed.Text.assign(1, ir::Hole);
  if (Changed.Holds)
    Changed.Holds->Terminated.reset();
  if (Changed.Kind != Storage::List && Changed.Kind != Storage::Vector)
    Changed.Items.clear();
  if (MayResize) {
    Changed.Length.reset();
    Changed.Reserved.reset();
    Changed.Holds.reset();
  }
}

void Operation::invalidate(const Value &V) {
  llvm::SmallVector<Value> Reached;
  Path.forEachReachable(V, [&](const Value &Each) { Reached.push_back(Each); });
  const Symbol Epoch = unknown().asSymbol();
  for (const Value &Each : Reached) {
    const ObjectId Id = Path.idOf(Each);
    const Object *Changed = Path.find(Id);
    if (!Changed || Changed->ReadOnly || Changed->Callable ||
        Changed->Kind == Storage::Tuple || Changed->Kind == Storage::File ||
        (Each.isNumber() && !Path.Objects.find(Id)))
      continue;
    // Python code that is handed a buffer reads it far more often than not.
    if (!language().HasPointers && Changed->isText() &&
        Changed->Kind != Storage::Unknown) {
      if (Changed->Kind != Storage::Str && Changed->Holds)
        Path.edit(Id).Holds->WasRead = true;
      // One that is yet to be filled may be handed over to be sized.
      else if (Changed->Kind == Storage::ByteArray && !Each.Raw)
        forgetContents(Path.edit(Id), /*MayResize=*/true, Epoch);
      continue;
    }
    const bool MayResize = !Each.Raw && Changed->Kind != Storage::CBuffer;
    if (MayResize)
      relocate(Id);
    forgetContents(Path.edit(Id), MayResize, Epoch);
  }
}

static Value makeFunction(Operation &Now) {
  Object Closure;
  Closure.Kind = Storage::Record;
  Closure.Callable = &Now.Op;
  Closure.Home = &Now.unit();
  for (const Value &Cell : Now.Args)
    Closure.Items.push_back({Cell, nullptr});
  return Now.make(std::move(Closure));
}

static Value fieldAddress(Operation &Now) {
  const Value &Base = Now.Args[0];
  const ObjectId Parent = Now.Path.idOf(Base);
  if (!Parent || (Base.isReference() && !Base.Amount.isConstant()))
    return Now.unknown(Base);
  // A property or a bound method can do anything with its object.
  if (const Object *Owner = Now.Path.find(Parent);
      Now.language().HasDynamicTypes && Owner && Owner->Home &&
      Owner->Home->findMethod(Owner->Class, Now.Op.Name))
    Now.escape(Base);
  return Value::reference(Now.Path.world().field(
      Parent, Base.isReference() ? Base.Amount.constant() : 0, Now.Op.Name));
}

static void noteSelection(Operation &Now) {
  if (Now.Args.size() < 2 || Now.Op.Code == Opcode::Store ||
      !Now.Args[0].isReference() || !Now.Args[1].isNumber() ||
      Now.Args[1].Amount.isConstant())
    return;
  if (const Object *Table = Now.Path.find(Now.Args[0].Target);
      Table && !Table->isText() && Table->Kind != Storage::Record &&
      !Table->Items.empty())
    Now.Engine.notify(&Observer::onSelect, Now.Args[1].Amount, Now.Path);
}

Value Operation::evaluate() {
  noteSelection(*this);
  switch (Op.Code) {
  case Opcode::Integer: {
    if (!Term(Op.Number).isTame())
      return unknown();
    Value Literal = Value::number(Op.Number);
    Literal.IsLiteral = true;
    return Literal;
  }
  case Opcode::Text:
    return makeLiteral(*this);
  case Opcode::None:
    return Value::none();
  case Opcode::Copy:
    if (Op.Result == ir::ReturnReg && !Scope.Call->Caller)
      Path.LeftAt = &Op.Where;
    return Args[0];
  case Opcode::Variable:
    return Value::reference(Engine.cellOf(Scope, Op.Number));
  case Opcode::Global: {
    const ObjectId Cell = Path.world().global(Op.Name);
    if (Op.has(ir::PerThread) && !Path.find(Cell)->PerThread)
      Path.edit(Cell).PerThread = true;
    return Value::reference(Cell);
  }
  case Opcode::Field:
    return fieldAddress(*this);
  case Opcode::Load:
    return load(Args[0]);
  case Opcode::Store:
    store(Args[0], argument(1));
    return {};
  case Opcode::Binary:
    return applyBinary(*this);
  case Opcode::Function:
    return makeFunction(*this);
  case Opcode::Call:
    return applyCall(*this);
  case Opcode::Builtin:
    return applyBuiltin(*this);
  }
  return {};
}

} // namespace cujit::analysis
