// Memory and control.
#include "lib/analysis/caches/Flow.h"

using cujit::ir::Opcode;
using cujit::ir::Terminator;
using llvm::StringRef;

namespace cujit::analysis::caches {

static constexpr size_t MaxSteps = 40'000;

Made &Made::operator|=(const Made &Other) {
  May |= Other.May;
  Sure |= Other.Sure;
  for (const NodeId Id : Other.Refs)
    if (!llvm::is_contained(Refs, Id))
      Refs.push_back(Id);
  return *this;
}

Tags Flow::add(Cause::Kind Is, StringRef Name) {
  Cause &Added = Causes.emplace_back();
  Added.Is = Is;
  Added.Name = Name;
  Added.At = Now.At;
  Tags One(Causes.size());
  One.set(Causes.size() - 1);
  return One;
}

Tags Flow::named(Cause::Kind Is, const llvm::Twine &Name) {
  Tags &Known = Names[(llvm::Twine(static_cast<int>(Is)) + Name).str()];
  if (Known.empty())
    Known = add(Is);
  return Known;
}

Tags Flow::lookedAt(NodeId Id) {
  return named(Cause::Looked, llvm::Twine(Nodes[Id].Home));
}

Tags Flow::only(Tags From, std::initializer_list<Cause::Kind> Kinds) const {
  for (const unsigned Each : From.set_bits())
    if (!llvm::is_contained(Kinds, Causes[Each].Is))
      From.reset(Each);
  return From;
}

Tags Flow::withConditions(Tags From, Tags Made::*Which,
                          const Tags &Skipped) const {
  for (Tags Done = Skipped; From.test(Done);) {
    Tags New = From;
    New.reset(Done);
    Done |= New;
    for (const unsigned Each : New.set_bits())
      if (Causes[Each].Is == Cause::Branch)
        From |= Causes[Each].From.*Which;
  }
  return From;
}

Made Flow::fresh(Made Held, bool Lasts) {
  Made Result;
  Result.Refs.push_back(Nodes.size());
  Node &Added = Nodes.emplace_back();
  Added.Home = Result.Refs[0];
  Added.Held = std::move(Held);
  Added.Lasts = Lasts;
  return Result;
}

Made Flow::global(StringRef Name) {
  Made &Known = Globals[Name];
  if (Known.Refs.empty())
    Known = fresh(Made(), /*Lasts=*/true);
  return Known;
}

Made Flow::field(const Made &Base, StringRef Name) {
  Made Result = Base;
  Result.Refs.clear();
  if (namesContext(Name))
    Result.May |= named(Cause::Context, "");
  for (const NodeId Id : Base.Refs) {
    Node &Parent = Nodes[Id];
    const auto *Known = llvm::find_if(
        Parent.Fields, [&](const auto &Each) { return Each.first == Name; });
    if (Known == Parent.Fields.end()) {
      const NodeId Added = fresh(Made(), Parent.Lasts).Refs[0];
      Nodes[Added].Entry = Parent.Entry;
      if (Parent.Entry)
        Nodes[Added].Home = Parent.Home;
      Known = &Parent.Fields.emplace_back(Name, Added);
    }
    Result.Refs.push_back(Known->second);
    Result.May |= Parent.Held.May;
    // Behind a reference or a smart pointer is the object that has the field.
    for (const NodeId Inner : Parent.Held.Refs)
      for (const auto &[Label, Cell] : Nodes[Inner].Fields)
        if (Label == Name)
          Result.Refs.push_back(Cell);
  }
  return Result;
}

Made Flow::load(const Made &Pointer) {
  Made Result = Pointer;
  Result.Refs.clear();
  for (const NodeId Id : Pointer.Refs) {
    Node &Cell = Nodes[Id];
    if (Cell.Lasts && Cell.Held.Refs.empty()) {
      const NodeId Before = fresh(Made(), /*Lasts=*/true).Refs[0];
      Nodes[Before].Entry = Cell.Entry;
      if (Cell.Entry)
        Nodes[Before].Home = Cell.Home;
      Cell.Held.Refs.push_back(Before);
    }
    if (Cell.Lasts)
      Result.May |= lookedAt(Id);
    Result |= Cell.Held;
  }
  return Result;
}

Made Flow::whole(Values From) const {
  Made Result;
  for (const Made &Each : From)
    Result |= Each;
  llvm::SmallVector<NodeId> Queue(std::exchange(Result.Refs, {}));
  llvm::SmallDenseSet<NodeId, 16> Seen;
  while (!Queue.empty()) {
    const NodeId Id = Queue.pop_back_val();
    if (!Seen.insert(Id).second)
      continue;
    const Node &Next = Nodes[Id];
    Result.May |= Next.Held.May;
    Result.Sure |= Next.Held.Sure;
    llvm::append_range(Queue, Next.Held.Refs);
    llvm::append_range(Queue, Next.Captured);
    llvm::append_range(Queue, llvm::make_second_range(Next.Fields));
  }
  return Result;
}

void Flow::keep(Stored::Kind In, const Made &Where, const Tags &Key,
                const Made &Value) {
  const Tags Held = whole(Value).May;
  if (only(Held, {Cause::Build}).none())
    return;
  Tags Around = whole(Where).May;
  Around |= Control;
  Stores.push_back({In, Now, Where, Key, Held, std::move(Around)});
}

void Flow::write(const Made &Target, Made Written) {
  for (const NodeId Id : Target.Refs) {
    if (const auto Entry = Nodes[Id].Entry) {
      keep(Stored::Table, Entries[*Entry].first, Entries[*Entry].second,
           Written);
    } else if (Nodes[Id].Lasts) {
      Made Variable(Target.May);
      Variable.Refs.push_back(Id);
      keep(Stored::Variable, Variable, Tags(), Written);
    }
  }
  Written |= Made(Control);
  for (const NodeId Id : Target.Refs)
    Nodes[Id].Held |= Written;
}

Made Flow::lookUp(const Made &Table, Values Key) {
  const Made Index = whole(Key);
  Made Result = Table;
  Result.Refs.clear();
  Result.May |= Index.May;
  Result.Sure |= Index.Sure;
  for (const NodeId Id : Table.Refs) {
    if (!Nodes[Id].Lasts)
      continue;
    const Made Slot = fresh(Made(), /*Lasts=*/true);
    Nodes.back().Home = Nodes[Id].Home;
    Nodes.back().Entry = Entries.size();
    Entries.emplace_back(Table, Index.May);
    Result |= Slot;
    Result.May |= lookedAt(Id);
  }
  return Result;
}

Made Flow::lookForFile(const Made &Path) {
  Made Result = whole(Path);
  const Tags Look = add(Cause::Looked);
  Causes.back().From = Result;
  Result.May |= Look;
  return Result;
}

Made Flow::evaluate(const ir::Op &Op, Values Args, const Call &Scope) {
  switch (Op.Code) {
  case Opcode::Integer:
    return Made(named(Cause::Literal, "#" + llvm::Twine(Op.Number)));
  case Opcode::Text:
    return fresh(Made(named(Cause::Literal, "'" + Op.Name)));
  case Opcode::None:
    return {};
  case Opcode::Copy: {
    Made Result(Control);
    Result |= Args[0];
    return Result;
  }
  case Opcode::Variable: {
    Made Address;
    Address.Refs.push_back(Scope.Cells[Op.Number]);
    return Address;
  }
  case Opcode::Global:
    return global(Op.Name);
  case Opcode::Field:
    return field(Args[0], Op.Name);
  case Opcode::Load:
    return load(Args[0]);
  case Opcode::Store:
    write(Args[0], Args[1]);
    return {};
  case Opcode::Binary: {
    const bool Moves = Op.Oper == ir::Operator::Add &&
                       ir::semanticsOf(*Now.In->Fn->Owner).HasPointers;
    Made Result = Moves ? Args[0] : fresh(whole(Args));
    Result |= whole(Args[1]);
    // A counter takes many values from the same literals.
    if (Args[0].Refs.empty() || Args[1].Refs.empty())
      Result.May |= named(Cause::Outside, "");
    return Result;
  }
  case Opcode::Function: {
    Made Closure = fresh();
    Nodes.back().Callable = &Op;
    Nodes.back().Owner = Now.In->Fn->Owner;
    for (const Made &Cell : Args)
      Nodes[Closure.Refs[0]].Captured.push_back(
          Cell.Refs.empty() ? fresh().Refs[0] : Cell.Refs[0]);
    return Closure;
  }
  case Opcode::Call:
    return call(Op, Args);
  case Opcode::Builtin:
    return builtin(Op, Args);
  }
  return {};
}

static llvm::SmallVector<ir::BlockId, 2> successors(const ir::Block &B) {
  if (B.End.Does == Terminator::Branch)
    return {B.End.Then, B.End.Else};
  if (B.End.Does == Terminator::Jump)
    return {B.End.Then};
  return {};
}

/// For each block, the branches that decide whether it runs. One that only
/// chooses between going on and throwing decides nothing about a result.
static std::vector<llvm::SmallVector<ir::BlockId, 2>>
decidersOf(const ir::Function &Fn) {
  const size_t Count = Fn.Blocks.size();
  // The blocks on every way to a return; all, if there is no way.
  std::vector<llvm::BitVector> After(Count, llvm::BitVector(Count, true));
  for (bool Changed = true; std::exchange(Changed, false);)
    for (size_t Id = Count; Id-- > 0;) {
      llvm::BitVector Common(Count,
                             Fn.Blocks[Id].End.Does != Terminator::Return);
      for (const ir::BlockId Next : successors(Fn.Blocks[Id]))
        Common &= After[Next];
      Common.set(Id);
      Changed |= std::exchange(After[Id], Common) != Common;
    }
  std::vector<llvm::SmallVector<ir::BlockId, 2>> Deciders(Count);
  for (size_t Id = 0; Id < Count; ++Id) {
    auto Queue = successors(Fn.Blocks[Id]);
    for (llvm::BitVector Seen = After[Id]; !Queue.empty();) {
      const ir::BlockId Next = Queue.pop_back_val();
      if (Seen.test(Next))
        continue;
      Seen.set(Next);
      Deciders[Next].push_back(Id);
      llvm::append_range(Queue, successors(Fn.Blocks[Next]));
    }
  }
  return Deciders;
}

Made Flow::enter(const ir::Function &Fn, Values Args,
                 llvm::ArrayRef<NodeId> Captured) {
  const Place Caller = Now;
  const Tags Outer = Control;
  Call Scope;
  Scope.In = Engine.world().activation(Caller.In, Caller.At, 0, Fn);
  for (size_t I = 0; I < Fn.Variables.size(); ++I) {
    const size_t Capture = I - Fn.Parameters;
    if (Capture < Captured.size())
      Scope.Cells.push_back(Captured[Capture]);
    else if (Capture < Fn.Captures)
      Scope.Cells.push_back(global(Fn.Variables[I].Name).Refs[0]);
    else
      Scope.Cells.push_back(fresh(I < Args.size() ? Args[I] : Made()).Refs[0]);
  }
  const auto Deciders = decidersOf(Fn);
  std::vector<Tags> Branches(Fn.Blocks.size());
  llvm::BitVector Repeated(Fn.Blocks.size());
  for (size_t Id = 0; Id < Fn.Blocks.size() && Steps <= MaxSteps;) {
    const ir::Block &B = Fn.Blocks[Id];
    Control = Outer;
    for (const ir::BlockId Decider : Deciders[Id])
      Control |= Branches[Decider];
    Steps += B.Ops.size() + 1;
    for (const ir::Op &Op : B.Ops) {
      llvm::SmallVector<Made, 4> Given;
      for (const ir::Reg Arg : Op.Args)
        Given.push_back(Scope.Registers.lookup(Arg));
      Now = {&Op, Scope.In};
      const Made Result = evaluate(Op, Given, Scope);
      if (Op.Result != ir::NoReg)
        Scope.Registers[Op.Result] |= Result;
    }
    if (B.End.Does == Terminator::Branch) {
      if (Branches[Id].empty())
        Branches[Id] = add(Cause::Branch);
      Causes[Branches[Id].find_first()].From |=
          whole(Scope.Registers.lookup(B.End.Condition));
    }
    // A loop is read twice, for what one round hands to the next.
    size_t Next = Id + 1;
    for (const ir::BlockId Target : successors(B))
      if (Target <= Id && !Repeated.test(Id))
        Next = Target;
    Repeated.set(Id);
    Id = Next;
  }
  Now = Caller;
  Control = Outer;
  return Scope.Registers.lookup(ir::ReturnReg);
}

bool Flow::run(const ir::Function &Fn) {
  llvm::SmallVector<Made, 4> Args;
  for (unsigned I = 0; I < Fn.Parameters; ++I) {
    const ir::Variable &Parameter = Fn.Variables[I];
    const bool IsSelf = I == 0 && !Fn.Class.empty();
    Made Given =
        fresh(Made(), !IsSelf || Fn.Purpose != ir::Function::Constructor);
    Nodes.back().Class = IsSelf ? Fn.Class : Parameter.Class;
    Nodes.back().Owner = Fn.Owner;
    if (!IsSelf && Fn.Purpose != ir::Function::Main)
      Given |= Made(add(Cause::Input, Parameter.Name));
    if (namesContext(Parameter.Name))
      Given.May |= named(Cause::Context, "");
    Args.push_back(std::move(Given));
  }
  for (const NodeId Id : enter(Fn, Args).Refs) {
    Made Returned;
    Returned.Refs.push_back(Id);
    Reads.emplace_back(whole(Returned).May, std::nullopt);
  }
  return Steps <= MaxSteps;
}

} // namespace cujit::analysis::caches
