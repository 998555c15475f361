#include "lib/ir/Builder.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::ArrayRef;
using llvm::SaveAndRestore;
using llvm::StringRef;

namespace cujit::ir {

static Terminator ending(Terminator::Kind Does) {
  Terminator End;
  End.Does = Does;
  return End;
}

static Op operation(Opcode Code, ArrayRef<Reg> Args = {}, StringRef Name = "") {
  Op O;
  O.Code = Code;
  O.Args.assign(Args.begin(), Args.end());
  O.Name = Name.str();
  return O;
}

Builder::Builder(Function &Fn)
    : Here(Fn.Where), Fn(Fn), Spans(ReturnReg + 1), Scopes(1) {
  newBlock();
  Scopes[0].OnReturn = newBlock();
  Scopes[0].OnThrow = newBlock();
  Fn.Blocks[Scopes[0].OnReturn].End = ending(Terminator::Return);
  Fn.Blocks[Scopes[0].OnThrow].End = ending(Terminator::Throw);
}

Reg Builder::emit(Op O) {
  if (O.Result == NoReg)
    O.Result = newRegister();
  O.Where = Here;
  if (O.Code == Opcode::Call || O.Code == Opcode::Builtin ||
      O.Code == Opcode::Store || O.Code == Opcode::Binary)
    for (const Reg Arg : O.Args)
      O.ArgSpans.push_back(Spans[Arg]);
  Fn.HandlesFiles |= O.Which == Builtin::TempPath || O.Which == Builtin::Delete;
  const bool MayThrow =
      O.Code == Opcode::Call ||
      (O.Code == Opcode::Builtin && O.Which == Builtin::TempPath);
  if (MayThrow) {
    O.Unwind = exitPath(Top, &Scope::OnThrow);
    if (Scopes[Top].InTry)
      O.Flags |= InTry;
  }
  return Fn.Blocks[Current].Ops.emplace_back(std::move(O)).Result;
}

Reg Builder::integer(int64_t Value) {
  Op O = operation(Opcode::Integer);
  O.Number = Value;
  return emit(std::move(O));
}

Reg Builder::constant(const api::Constant &Named) {
  const Reg Result = integer(Named.Value);
  if (Named.Name.ends_with("_SUCCESS"))
    Successes.insert(Result);
  return Result;
}

Reg Builder::text(StringRef Value, Storage Kind) {
  Op O = operation(Opcode::Text, {}, Value);
  O.Kind = Kind;
  return emit(std::move(O));
}

Reg Builder::none() { return emit(operation(Opcode::None)); }

Reg Builder::variable(unsigned Index) {
  Op O = operation(Opcode::Variable);
  O.Number = Index;
  return emit(std::move(O));
}

Reg Builder::global(StringRef Name, uint16_t Flags) {
  Op O = operation(Opcode::Global, {}, Name);
  O.Flags = Flags;
  return emit(std::move(O));
}

Reg Builder::field(Reg Object, StringRef Name) {
  return emit(operation(Opcode::Field, Object, Name));
}

Reg Builder::load(Reg Address) {
  return emit(operation(Opcode::Load, Address));
}

void Builder::store(Reg Address, Reg Value) {
  emit(operation(Opcode::Store, {Address, Value}));
}

Reg Builder::binary(Operator Oper, Reg Left, Reg Right, uint16_t Flags) {
  Op O = operation(Opcode::Binary, {Left, Right});
  O.Oper = Oper;
  O.Flags = Flags;
  if (Successes.contains(Left) || Successes.contains(Right))
    O.Flags |= OfStatus;
  return emit(std::move(O));
}

Reg Builder::builtin(Builtin Which, ArrayRef<Reg> Args, Storage Kind,
                     uint16_t Flags, int64_t ElementSize) {
  Op O = operation(Opcode::Builtin, Args);
  O.Which = Which;
  O.Kind = Kind;
  O.Flags = Flags;
  O.Number = ElementSize;
  return emit(std::move(O));
}

Reg Builder::named(Builtin Which, StringRef Name, ArrayRef<Reg> Args) {
  Op O = operation(Opcode::Builtin, Args, Name);
  O.Which = Which;
  return emit(std::move(O));
}

Reg Builder::newRegister() {
  Spans.push_back(Here);
  return Spans.size() - 1;
}

void Builder::copy(Reg Target, Reg Value) {
  Op O = operation(Opcode::Copy, Value);
  O.Result = Target;
  emit(std::move(O));
}

Reg Builder::spanned(Reg Value, Span Where) {
  Spans[Value] = Where;
  return Value;
}

unsigned Builder::addVariable(StringRef Name) {
  Fn.Variables.emplace_back().Name = Name.str();
  return Fn.Variables.size() - 1;
}

BlockId Builder::newBlock() {
  Fn.Blocks.emplace_back();
  EnteredAt.push_back(~0U);
  return Fn.Blocks.size() - 1;
}

/// What follows a terminator goes to a block that nothing reaches.
void Builder::terminate(Terminator End) {
  End.Where = End.Condition != NoReg ? Spans[End.Condition] : Here;
  Fn.Blocks[Current].End = End;
  Current = newBlock();
}

void Builder::enter(BlockId Target) {
  jump(Target);
  Current = Target;
  EnteredAt[Target] = ++Entered;
}

void Builder::jump(BlockId Target) {
  Terminator End = ending(Terminator::Jump);
  End.Then = Target;
  terminate(End);
}

void Builder::branch(Reg Condition, BlockId Then, BlockId Else) {
  Terminator End = ending(Terminator::Branch);
  End.Condition = Condition;
  End.Then = Then;
  End.Else = Else;
  terminate(End);
}

void Builder::stop() { terminate(ending(Terminator::Stop)); }

void Builder::ifElse(Test Condition, Body Then, Body Else) {
  const BlockId Yes = newBlock();
  const BlockId No = newBlock();
  const BlockId Done = Else ? newBlock() : No;
  Condition(Yes, No);
  enter(Yes);
  Then();
  if (Else) {
    jump(Done);
    enter(No);
    Else();
  }
  enter(Done);
}

void Builder::ifElse(Reg Condition, Body Then, Body Else) {
  ifElse([&](BlockId Yes, BlockId No) { branch(Condition, Yes, No); }, Then,
         Else);
}

void Builder::loop(Test Condition, Body Each, Body Step, Body Exhausted,
                   bool TestFirst) {
  const BlockId Head = newBlock();
  const BlockId Latch = newBlock();
  const BlockId Over = newBlock();
  const BlockId Done = newBlock();
  auto EmitTest = [&] {
    const BlockId Start = Current;
    const BlockId GoOn = newBlock();
    Condition(GoOn, Over);
    Fn.Blocks[Start].End.Loop = Head;
    for (BlockId Id = GoOn; Id < Fn.Blocks.size(); ++Id)
      Fn.Blocks[Id].End.Loop = Head;
    enter(GoOn);
  };
  enter(Head);
  Fn.Blocks[Head].StartsLoop = true;
  if (TestFirst)
    EmitTest();
  {
    const SaveAndRestore Next(Continue, Exit{Latch, Top});
    breakable(Done, Each);
  }
  enter(Latch);
  if (Step)
    Step();
  if (!TestFirst)
    EmitTest();
  jump(Head);
  enter(Over);
  if (Exhausted)
    Exhausted();
  enter(Done);
}

void Builder::forEach(Reg Sequence, llvm::function_ref<void(Reg)> Each,
                      Body Exhausted) {
  const unsigned Index = addVariable();
  store(variable(Index), integer(0));
  auto Apply = [&](Builtin Which) {
    return builtin(Which, {Sequence, load(variable(Index))});
  };
  loop([&](BlockId Yes,
           BlockId No) { branch(Apply(Builtin::HasItem), Yes, No); },
       [&] { Each(Apply(Builtin::Item)); },
       [&] {
         store(variable(Index),
               binary(Operator::Add, load(variable(Index)), integer(1)));
       },
       Exhausted);
}

void Builder::breakable(BlockId Target, Body Inside) {
  const SaveAndRestore Out(Break, Exit{Target, Top});
  Inside();
}

void Builder::breakOut() { leave(Break.Mark, Break.Target); }

void Builder::continueLoop() { leave(Continue.Mark, Continue.Target); }

void Builder::pushCleanup(std::function<void()> Action) {
  Scope Added;
  Added.Parent = Top;
  Added.Cleanup = std::move(Action);
  Added.InTry = Scopes[Top].InTry;
  Scopes.push_back(std::move(Added));
  Top = Scopes.size() - 1;
}

void Builder::pushUnwinding(std::function<void()> Action) {
  pushCleanup(std::move(Action));
  Scopes[Top].OnlyOnThrow = true;
}

void Builder::runCleanup(ScopeMark Which, bool Throws) {
  // Each way out gets a copy, so `finally` within `finally` multiplies.
  constexpr unsigned MaxCleanupDepth = 6;
  if (!Scopes[Which].Cleanup || (Scopes[Which].OnlyOnThrow && !Throws))
    return;
  if (CleanupDepth == MaxCleanupDepth)
    return stop();
  const SaveAndRestore Deeper(CleanupDepth, CleanupDepth + 1);
  const SaveAndRestore Outside(Top, Scopes[Which].Parent);
  const SaveAndRestore Source(Here);
  Scopes[Which].Cleanup();
}

void Builder::popTo(ScopeMark Mark) {
  for (; Top > Mark; Top = Scopes[Top].Parent)
    runCleanup(Top, /*Throws=*/false);
}

void Builder::leave(ScopeMark Mark, BlockId Target) {
  if (Target == NoBlock)
    return stop();
  const SaveAndRestore Inside(Top);
  popTo(Mark);
  jump(Target);
}

/// The block that runs the cleanups from \p From outwards. Paths are built
/// from the outside in and shared, so each cleanup is emitted once per kind.
BlockId Builder::exitPath(ScopeMark From, BlockId Scope::*Cached) {
  llvm::SmallVector<ScopeMark> Unbuilt;
  for (ScopeMark S = From; Scopes[S].*Cached == NoBlock; S = Scopes[S].Parent)
    Unbuilt.push_back(S);
  const SaveAndRestore Resume(Current);
  for (const ScopeMark S : llvm::reverse(Unbuilt)) {
    const BlockId Start = newBlock();
    Current = Start;
    runCleanup(S, Cached == &Scope::OnThrow);
    jump(Scopes[Scopes[S].Parent].*Cached);
    Scopes[S].*Cached = Start;
  }
  return Scopes[From].*Cached;
}

void Builder::tryCatch(Body Guarded, llvm::function_ref<void(BlockId)> Handlers,
                       Body Otherwise) {
  const BlockId Dispatch = newBlock();
  const BlockId Done = newBlock();
  const ScopeMark Outside = Top;
  pushCleanup(nullptr);
  Scopes[Top].OnThrow = Dispatch;
  Scopes[Top].InTry = true;
  Guarded();
  popTo(Outside);
  if (Otherwise)
    Otherwise();
  jump(Done);
  enter(Dispatch);
  Handlers(Done);
  enter(Done);
}

void Builder::returnValue(Reg Value) {
  if (Value != NoReg)
    copy(ReturnReg, Value);
  jump(exitPath(Top, &Scope::OnReturn));
}

void Builder::raise(StringRef ClassName, ArrayRef<Reg> Args) {
  named(Builtin::Raise, ClassName, Args);
  rethrow();
}

void Builder::rethrow() { jump(exitPath(Top, &Scope::OnThrow)); }

void Builder::finish() {
  Here = {Fn.Where.Path, Fn.Where.End - (Fn.Where.End != 0), Fn.Where.End};
  returnValue(none());
  orderBlocks();
  computeLifetimes();
  markLastUses();
}

template <typename Visitor> static void forEachEdge(Block &B, Visitor Visit) {
  for (Op &O : B.Ops)
    if (O.Unwind != NoBlock)
      Visit(O.Unwind);
  for (BlockId *Next : {&B.End.Then, &B.End.Else})
    if (*Next != NoBlock)
      Visit(*Next);
}

void Builder::orderBlocks() {
  // Visiting later successors first keeps a loop's body ahead of its exit.
  struct Visit {
    BlockId Id;
    llvm::SmallVector<BlockId, 2> Unvisited;
  };
  std::vector<Visit> Stack;
  std::vector<bool> Seen(Fn.Blocks.size());
  std::vector<BlockId> PostOrder;
  auto Push = [&](BlockId Id) {
    Seen[Id] = true;
    Visit Next{Id, {}};
    forEachEdge(Fn.Blocks[Id],
                [&](BlockId To) { Next.Unvisited.push_back(To); });
    llvm::stable_sort(Next.Unvisited, [&](BlockId A, BlockId B) {
      return EnteredAt[A] < EnteredAt[B];
    });
    Stack.push_back(std::move(Next));
  };
  for (Push(0); !Stack.empty();) {
    if (Stack.back().Unvisited.empty()) {
      PostOrder.push_back(Stack.back().Id);
      Stack.pop_back();
    } else if (const BlockId To = Stack.back().Unvisited.pop_back_val();
               !Seen[To]) {
      Push(To);
    }
  }

  std::vector<BlockId> NewId(Fn.Blocks.size(), NoBlock);
  std::vector<Block> Ordered;
  for (const BlockId Id : llvm::reverse(PostOrder)) {
    NewId[Id] = Ordered.size();
    Ordered.push_back(std::move(Fn.Blocks[Id]));
  }
  for (Block &B : Ordered) {
    forEachEdge(B, [&](BlockId &To) { To = NewId[To]; });
    if (B.End.Loop != NoBlock)
      B.End.Loop = NewId[B.End.Loop];
    Fn.Size += B.Ops.size();
  }
  Fn.Blocks = std::move(Ordered);
}

void Builder::computeLifetimes() {
  Fn.Lifetimes.assign(Spans.size(), {NoBlock, 0});
  std::vector<BlockId> LoopEnd(Fn.Blocks.size(), 0);
  std::vector<BlockId> Heads;
  for (auto [Id, B] : llvm::enumerate(Fn.Blocks)) {
    for (const Op &O : B.Ops) {
      auto &First = Fn.Lifetimes[O.Result].first;
      First = std::min<BlockId>(First, Id);
      for (const Reg Arg : O.Args)
        Fn.Lifetimes[Arg].second = Id;
    }
    Fn.Lifetimes[B.End.Condition].second = Id;
    forEachEdge(B, [&, From = Id](BlockId To) {
      if (To <= From)
        LoopEnd[To] = From;
    });
  }
  for (BlockId Id = 0; Id < LoopEnd.size(); ++Id)
    if (LoopEnd[Id] != 0)
      Heads.push_back(Id);
  // A register that is set before a loop and read in it lasts the whole loop.
  for (auto &[First, Last] : Fn.Lifetimes)
    for (auto Head = llvm::upper_bound(Heads, First);
         Head != Heads.end() && *Head <= Last; ++Head)
      Last = std::max(Last, LoopEnd[*Head]);
  Fn.Lifetimes[ReturnReg] = {0, NoBlock};
}

void Builder::markLastUses() {
  std::vector<bool> ReadLater(Spans.size());
  ReadLater[ReturnReg] = true;
  for (BlockId Id = Fn.Blocks.size(); Id-- > 0;) {
    ReadLater[Fn.Blocks[Id].End.Condition] = true;
    for (Op &O : llvm::reverse(Fn.Blocks[Id].Ops)) {
      if (!ReadLater[O.Result])
        O.Flags |= Discarded;
      for (const Reg Arg : O.Args) {
        if (!ReadLater[Arg] && Fn.Lifetimes[Arg].second == Id)
          O.LastUses.push_back(Arg);
        ReadLater[Arg] = true;
      }
    }
  }
}

} // namespace cujit::ir
