#include "lib/analysis/Executor.h"
#include "lib/analysis/Merge.h"
#include "lib/analysis/Operation.h"
#include "lib/analysis/Trace.h"
#include "lib/analysis/caches/Caches.h"
#include "lib/api/Hints.h"
#include <cassert>

namespace cujit::analysis {

// A loop whose test has one outcome each time is unrolled within these limits.
static constexpr unsigned MaxExactRounds = 48;
static constexpr size_t MaxExactSteps = 4000;
// Reasoning about conditions and comparing paths cost as much as many steps.
static constexpr size_t StepsPerBranch = 10;
static constexpr size_t StepsPerComparison = 2;

Value readRegister(const State &S, unsigned Depth, ir::Reg Number) {
  for (const State::Register &R : llvm::reverse(S.Registers))
    if (R.Depth == Depth && R.Number == Number)
      return R.Held;
  return {};
}

void writeRegister(State &S, unsigned Depth, ir::Reg Number, Value Held) {
  S.Registers.push_back({Depth, Number, std::move(Held)});
}

Value takeResult(State &S, unsigned Depth) {
  Value Result = readRegister(S, Depth, ir::ReturnReg);
  llvm::erase_if(S.Registers, [&](const auto &R) { return R.Depth >= Depth; });
  return Result;
}

ObjectId Executor::cellOf(const Frame &F, unsigned Variable) {
  assert(Variable < F.function().Variables.size() && "no such variable");
  const unsigned Capture = Variable - F.function().Parameters;
  if (Capture < F.Captured.size())
    return F.Captured[Capture];
  // A closure that is a root sees variables that are out of view.
  if (Capture < F.function().Captures)
    return Shared.global(F.function().Variables[Variable].Name);
  return Shared.object({F.Call, nullptr, Variable, 0},
                       F.function().Variables[Variable].Name);
}

Outcomes Executor::call(Frame Callee, llvm::ArrayRef<Value> Args, State S) {
  Run.Entered.insert(&Callee.function());
  for (const auto &[Index, Arg] : llvm::enumerate(Args)) {
    Object Cell;
    Cell.Kind = ir::Storage::Cell;
    Cell.Items.push_back({Arg, nullptr});
    S.put(cellOf(Callee, Index), std::move(Cell));
  }
  Agenda Work;
  Work.Waiting[0].push_back(std::move(S));
  while (!Work.Waiting.empty() && Run.Steps <= Budget) {
    auto Next = Work.Waiting.extract(Work.Waiting.begin());
    auto Round = Work.Loops.find(Next.key());
    if (Round == Work.Loops.end() ||
        startRound(Callee, Round->second, Next.mapped()))
      runBlock(Callee, Next.key(), std::move(Next.mapped()), Work);
  }
  return std::move(Work.Done);
}

/// False once the loop has been seen in its general form.
bool Executor::startRound(Frame &F, Loop &Round, std::vector<State> &Paths) {
  ++F.Tick;
  if (Round.Rounds++ == 0) {
    Round.StepsAtEntry = Run.Steps;
    Round.WrittenAtEntry = Shared.Written.size();
    return true;
  }
  if (Round.Widened)
    return false;
  if (Round.MayHaveEnded || Round.Rounds > MaxExactRounds ||
      Run.Steps - Round.StepsAtEntry > MaxExactSteps) {
    const std::vector<ObjectId> Written(
        Shared.Written.begin() + Round.WrittenAtEntry, Shared.Written.end());
    for (State &S : Paths)
      widen(S, Written);
    Round.Widened = true;
  }
  return true;
}

void Executor::follow(Frame &F, ir::BlockId From, ir::BlockId To, State &&S,
                      Agenda &Work) {
  const ir::Function &Fn = F.function();
  assert(To < Fn.Blocks.size() && "a jump leaves its function");
  // The live registers gather at the end, from Live on.
  auto Live = S.Registers.end();
  for (State::Register &R : llvm::reverse(S.Registers)) {
    if (R.Depth == F.Call->Depth) {
      const auto [First, Last] = Fn.Lifetimes[R.Number];
      if (Last < To || (First >= To && R.Number != ir::ReturnReg) ||
          std::any_of(
              Live, S.Registers.end(),
              [&](const auto &Newer) { return Newer.Number == R.Number; }))
        continue;
    }
    if (&*--Live != &R)
      *Live = std::move(R);
  }
  S.Registers.erase(S.Registers.begin(), Live);

  if (To <= From) {
    // A loop made with goto is found only when it comes round.
    Work.Loops.try_emplace(To, Loop{1, Run.Steps, 0, true, false});
  } else if (Fn.Blocks[To].StartsLoop) {
    Work.Loops[To] = Loop();
  }
  const ir::Terminator::Kind Next = Fn.Blocks[To].End.Does;
  if (F.Call->Caller &&
      (Next == ir::Terminator::Return || Next == ir::Terminator::Throw))
    endCall(F, S);

  std::vector<State> &Others = Work.Waiting[To];
  Run.Steps += StepsPerComparison * Others.size();
  addPath(Others, std::move(S));
}

/// Forgets the callee's variables, which would keep its paths apart.
void Executor::endCall(const Frame &F, State &S) {
  const ir::Function &Fn = F.function();
  for (const auto &[Index, Each] : llvm::enumerate(Fn.Variables)) {
    const bool Borrowed =
        Index >= Fn.Parameters && Index < Fn.Parameters + Fn.Captures;
    if (Borrowed || Each.Captured)
      continue;
    if (const ObjectId Cell = cellOf(F, Index);
        S.Objects.find(Cell) && !S.find(Cell)->External)
      S.Objects.slot(Cell) = {};
  }
}

void Executor::runBlock(Frame &F, ir::BlockId Id, std::vector<State> Paths,
                        Agenda &Work) {
  const ir::Block &B = F.function().Blocks[Id];
  if (!Code.touchesApi(F.function()))
    Run.DetourSteps += Paths.size() * B.Ops.size();
  for (const ir::Op &O : B.Ops) {
    Run.Steps += Paths.size();
    Outcomes Next;
    const size_t Count = Paths.size();
    // Paths stay where they are until one of them forks or ends.
    size_t Settled = 0;
    for (size_t I = 0; I < Count; ++I) {
      if (!Operation(*this, F, O, Paths[I], Next).run())
        continue;
      if (Settled == I && Next.Normal.empty())
        ++Settled;
      else
        Next.Normal.push_back(std::move(Paths[I]));
    }
    for (State &S : Next.Thrown)
      if (O.Unwind != ir::NoBlock)
        follow(F, Id, O.Unwind, std::move(S), Work);
    if (Settled == 0) {
      Paths = std::move(Next.Normal);
    } else if (Settled < Count) {
      Paths.erase(Paths.begin() + Settled, Paths.end());
      std::move(Next.Normal.begin(), Next.Normal.end(),
                std::back_inserter(Paths));
    }
    if (Paths.size() > std::max(Count, MaxPaths / 4))
      for (State &S : std::exchange(Paths, {}))
        addPath(Paths, std::move(S));
    traceStep(*F.Call, Id, O, Paths);
    if (Paths.empty() || Run.Steps > Budget)
      return;
  }

  for (State &S : Paths) {
    S.UnreadEpoch = NoSymbol;
    switch (B.End.Does) {
    case ir::Terminator::Stop:
      break;
    case ir::Terminator::Jump:
      follow(F, Id, B.End.Then, std::move(S), Work);
      break;
    case ir::Terminator::Branch:
      branch(F, Id, std::move(S), Work);
      break;
    case ir::Terminator::Return:
      Work.Done.Normal.push_back(std::move(S));
      break;
    case ir::Terminator::Throw:
      if (F.function().NeverThrows)
        leave(Exit::Halt, S, {});
      else
        Work.Done.Thrown.push_back(std::move(S));
      break;
    }
  }
}

void Executor::noteDecision(const Frame &F, const ir::Terminator &At,
                            const Term &Condition, bool Taken, State &S) {
  S.Trace = &Trail.emplace_back(Step{S.Trace, &At, F.Call, Condition, Taken,
                                     S.Trace ? S.Trace->Depth + 1 : 0});
  for (const Symbol Tested : testedSymbols(S, Condition)) {
    if (S.info(Tested).IsOtherStatus &&
        !S.Known.allows(Fact::equal(Term::of(Tested), 0)))
      S.OtherFailure = S.FailureSinceFetch = true;
    for (const Symbol Source : S.sourcesOf(Value::symbol(Tested))) {
      const SymbolInfo &Info = S.info(Source);
      if (Info.From == Origin::OtherVersion)
        S.obscure(World::MajorVersion);
      if (Info.From == Origin::Status && S.failed(Source)) {
        S.FailureSinceFetch = true;
        S.OtherFailure |= Info.Api->Does != api::Action::Compile;
      }
      const bool OfInterest = Info.From == Origin::Argument ||
                              Info.From == Origin::Version ||
                              S.isTracked(Term::of(Source));
      if (Source != Tested && OfInterest)
        S.obscure(Source);
    }
  }
}

void Executor::branch(Frame &F, ir::BlockId Id, State &&S, Agenda &Work) {
  const ir::Terminator &End = F.function().Blocks[Id].End;
  const Term Condition =
      truthOf(S, readRegister(S, F.Call->Depth, End.Condition),
              ir::semanticsOf(*F.function().Owner).EmptyIsFalse);
  if (Condition.isConstant())
    return follow(F, Id, Condition.constant() ? End.Then : End.Else,
                  std::move(S), Work);

  Run.Steps += StepsPerBranch;
  Facts IfTrue = S.Known;
  Facts IfFalse = S.Known;
  const bool MayHold = IfTrue.assume(Fact::differs(Condition, 0));
  const bool MayFail = IfFalse.assume(Fact::equal(Condition, 0));
  if (!MayHold && !MayFail)
    return;
  if (MayHold != MayFail) {
    S.Known = std::move(MayHold ? IfTrue : IfFalse);
    return follow(F, Id, MayHold ? End.Then : End.Else, std::move(S), Work);
  }

  if (End.Loop != ir::NoBlock)
    Work.Loops[End.Loop].MayHaveEnded = true;
  State Yes = S;
  State No = S;
  Yes.Known = std::move(IfTrue);
  No.Known = std::move(IfFalse);
  noteDecision(F, End, Condition, true, Yes);
  noteDecision(F, End, Condition, false, No);
  notify(&Observer::onBranch, S, Yes);
  notify(&Observer::onBranch, S, No);
  follow(F, Id, End.Then, std::move(Yes), Work);
  follow(F, Id, End.Else, std::move(No), Work);
}

void Executor::leave(Exit::Kind How, const State &S,
                     llvm::ArrayRef<Value> Returned) {
  Exit Event;
  Event.How = How;
  Event.Where = S.LeftAt;
  S.forEachReachable(Returned,
                     [&](const Value &V) { Event.Returned.push_back(V); });
  std::vector<Value> Outside(Returned.begin(), Returned.end());
  S.Objects.forEachDifference(ObjectTable(), [&](ObjectId Id) {
    if (S.find(Id)->External)
      Outside.push_back(Value::reference(Id));
    return true;
  });
  if (How != Exit::Halt)
    S.forEachReachable(Outside,
                       [&](const Value &V) { Event.Surviving.push_back(V); });
  notify(&Observer::onExit, Event, S);
}

std::vector<Value> Executor::rootArguments(const ir::Function &Fn,
                                           const Value &Self, State &S) {
  std::vector<Value> Args;
  for (unsigned I = 0; I < Fn.Parameters; ++I) {
    const bool IsSelf = I == 0 && !Fn.Class.empty();
    if (IsSelf && Self.isReference()) {
      Args.push_back(Self);
      continue;
    }
    SymbolInfo Info;
    Info.From = IsSelf ? Origin::Member : Origin::Argument;
    if (api::hints(api::Hint::Version, Fn.Variables[I].Name)) {
      SymbolInfo Version;
      Version.From = Origin::OtherVersion;
      Info.Sources.push_back(Shared.freshSymbol(std::move(Version)));
    }
    Args.push_back(Value::symbol(Shared.freshSymbol(std::move(Info))));
    const std::string &Class = IsSelf ? Fn.Class : Fn.Variables[I].Class;
    if (!Class.empty()) {
      Object &Known = S.edit(S.idOf(Args.back()));
      Known.Class = Class;
      Known.Home = Fn.Owner;
    }
  }
  return Args;
}

/// What survives when a constructor throws: C++ destroys the members that are
/// objects, and Python still finalises the object if its class knows how.
static std::vector<Value> remainsOf(const ir::Function &Constructor,
                                    const Value &Self, const State &S) {
  for (const char *Finaliser : {"__del__", "__dealloc__"})
    if (Constructor.Owner->findMethod(Constructor.Class, Finaliser))
      return {Self};
  std::vector<Value> Members;
  for (const ObjectId Field : S.world().identity(Self.Target).Fields)
    for (const Item &Member : S.find(Field)->Items)
      if (!S.findHandle(Member.Held.asSymbol()))
        Members.push_back(Member.Held);
  return Members;
}

size_t Executor::budgetOf(const Root &Start) const {
  size_t Steps = BaseStepBudget;
  for (const ir::Function *Fn : Start)
    Steps += StepsPerOperation * Fn->Size;
  if (Start.size() > 1 || Code.distance(*Start.front()) > 0)
    Steps /= RefinementDivisor;
  return Steps;
}

void Executor::begin(const Root &Start) {
  assert(!Start.empty() && "a root has at least one function");
  const ir::Function &First = *Start.front();
  Shared.GuessesOrder = Start.size() > 1;
  State &Entry = Run.Paths.emplace_back(Shared);
  if (!Shared.GuessesOrder)
    findCaches(*this, First, Entry);
  if (First.Purpose == ir::Function::Constructor) {
    Object Made;
    Made.Kind = ir::Storage::Record;
    Made.Class = First.Class;
    Made.Home = First.Owner;
    Run.Self = Value::reference(Shared.freshObject());
    Entry.put(Run.Self.Target, std::move(Made));
  }
}

bool Executor::advance(const ir::Function &Fn, size_t Limit) {
  Budget = Limit;
  if (Run.Paths.empty())
    return Run.Steps <= Budget;
  Value &Self = Run.Self;
  if (Run.FunctionsRun == 1 && !Self.isReference())
    Self = Value::reference(Run.Paths[0].idOf(Run.FirstArgument));
  const std::vector<Value> Args = rootArguments(Fn, Self, Run.Paths[0]);
  if (!Args.empty())
    Run.FirstArgument = Args[0];
  Frame Top;
  Top.Call = Shared.activation(nullptr, nullptr, Run.FunctionsRun++, Fn);
  const bool IsLife = Shared.GuessesOrder;
  for (State &Before : std::exchange(Run.Paths, {})) {
    Outcomes After = call(Top, Args, std::move(Before));
    for (State &S : After.Normal) {
      const Value Result = takeResult(S, 0);
      if (!IsLife) {
        leave(Exit::Return, S, {Result, Self});
        continue;
      }
      endCall(Top, S);
      addPath(Run.Paths, std::move(S));
    }
    for (const State &S : After.Thrown)
      if (!IsLife)
        leave(Exit::Throw, S,
              Self.isReference() ? remainsOf(Fn, Self, S)
                                 : std::vector<Value>());
  }
  return Run.Steps <= Budget;
}

bool Executor::end(size_t Limit) {
  notify(&Observer::onEnd, Run.Steps <= Limit);
  return Run.Steps <= Limit;
}

void Executor::restore(const Checkpoint &Saved) {
  Run = Saved.Reached;
  Shared.rewind(Saved.Age);
  Trail.resize(Saved.TrailLength);
}

} // namespace cujit::analysis
