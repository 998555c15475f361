// Explores the paths through a function, following the helpers that matter.
#ifndef CUJIT_ANALYSIS_EXECUTOR_H
#define CUJIT_ANALYSIS_EXECUTOR_H

#include "lib/analysis/Observer.h"
#include "lib/analysis/Program.h"
#include "lib/analysis/State.h"

namespace cujit::analysis {

/// Steps allowed for one root, and more for each operation in it.
constexpr size_t BaseStepBudget = 200'000;
constexpr size_t StepsPerOperation = 100;
/// A root that only calls others, or follows an object, refines what is known
/// already, and gets this fraction of the budget.
constexpr size_t RefinementDivisor = 10;

/// The paths that leave an operation or a function.
struct Outcomes {
  std::vector<State> Normal;
  std::vector<State> Thrown;
};

struct Frame {
  const Activation *Call = nullptr;
  /// Counts rounds of loops, so that each round makes its own objects.
  unsigned Tick = 0;
  llvm::SmallVector<ObjectId, 0> Captured;

  const ir::Function &function() const { return *Call->Fn; }
};

class Executor {
public:
  explicit Executor(Program &Code) : Code(Code) {}

  void setObservers(std::vector<Observer *> All) { Observers = std::move(All); }

  /// The steps that \p Start may take.
  size_t budgetOf(const Root &Start) const;
  /// A root is run by one begin, one advance for each of its functions, and one
  /// end. The last two give false if more than \p Limit steps have been taken.
  void begin(const Root &Start);
  bool advance(const ir::Function &Fn, size_t Limit);
  bool end(size_t Limit);

  /// How far a root has come.
  struct Progress {
    std::vector<State> Paths;
    Value Self;
    Value FirstArgument;
    unsigned FunctionsRun = 0;
    llvm::DenseSet<const ir::Function *> Entered;
    size_t Steps = 0;
    size_t DetourSteps = 0;
  };
  /// A point between two functions, from which several lives go on.
  struct Checkpoint {
    Progress Reached;
    World::Age Age;
    size_t TrailLength = 0;
  };
  Checkpoint save() { return {Run, Shared.mark(), Trail.size()}; }
  /// Checkpoints later than \p Saved become void.
  void restore(const Checkpoint &Saved);

  /// Runs \p Fn with one value for each parameter, and leaves its result in
  /// ReturnReg at the callee's depth.
  Outcomes call(Frame Callee, llvm::ArrayRef<Value> Args, State S);

  ObjectId cellOf(const Frame &F, unsigned Variable);
  void leave(Exit::Kind How, const State &S, llvm::ArrayRef<Value> Returned);

  template <typename Event, typename... Arguments>
  void notify(Event Member, const Arguments &...Args) const {
    for (Observer *Each : Observers)
      (Each->*Member)(Args...);
  }

  Program &program() const { return Code; }
  World &world() { return Shared; }
  /// The steps spent so far in functions that call no API function.
  size_t detourSteps() const { return Run.DetourSteps; }
  const llvm::DenseSet<const ir::Function *> &entered() const {
    return Run.Entered;
  }

private:
  struct Loop {
    unsigned Rounds = 0;
    size_t StepsAtEntry = 0;
    size_t WrittenAtEntry = 0;
    bool MayHaveEnded = false;
    bool Widened = false;
  };
  /// The work left in one call.
  struct Agenda {
    std::map<ir::BlockId, std::vector<State>> Waiting;
    std::map<ir::BlockId, Loop> Loops;
    Outcomes Done;
  };

  void runBlock(Frame &F, ir::BlockId Id, std::vector<State> Paths,
                Agenda &Work);
  void branch(Frame &F, ir::BlockId Id, State &&S, Agenda &Work);
  void follow(Frame &F, ir::BlockId From, ir::BlockId To, State &&S,
              Agenda &Work);
  bool startRound(Frame &F, Loop &Round, std::vector<State> &Paths);
  void noteDecision(const Frame &F, const ir::Terminator &At,
                    const Term &Condition, bool Taken, State &S);
  void endCall(const Frame &F, State &S);
  std::vector<Value> rootArguments(const ir::Function &Fn, const Value &Self,
                                   State &S);

  Program &Code;
  World Shared;
  std::vector<Observer *> Observers;
  std::deque<Step> Trail;
  Progress Run;
  size_t Budget = 0;
};

Value readRegister(const State &S, unsigned Depth, ir::Reg Number);
void writeRegister(State &S, unsigned Depth, ir::Reg Number, Value Held);
/// Removes and returns the result of the call at \p Depth.
Value takeResult(State &S, unsigned Depth);

} // namespace cujit::analysis

#endif
