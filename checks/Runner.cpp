#include "checks/Runner.h"
#include "checks/Kernels.h"
#include "lib/analysis/Executor.h"

using llvm::ArrayRef;

namespace cujit::checks {

CheckList makeChecks(const Program &Code, const ir::Function *Start,
                     Collector &Results) {
  CheckList All;
#define CUJIT_CHECK(Class, Name, Sureness, Stake, Summary)                     \
  All.push_back(                                                               \
      make##Class({"cujit-" Name, Needs::Sureness, Impact::Stake, Start, Code, \
                   Results, Results.isStrict("cujit-" Name)}));
#include "checks/Checks.def"
  return All;
}

static CheckList clone(const CheckList &Checks) {
  CheckList Copies;
  for (const auto &Each : Checks)
    Copies.push_back(Each->clone());
  return Copies;
}

/// The number of functions that two lives start with alike.
static size_t sharedStart(const Root &A, const Root &B) {
  if (A.size() == 1 || B.size() == 1)
    return 0;
  return std::mismatch(A.begin(), A.end(), B.begin(), B.end()).first -
         A.begin();
}

namespace {

/// All that a life had come to after one of its functions.
struct Stage {
  const ir::Function *Fn;
  Executor::Checkpoint Paths;
  CheckList Checks;
  Collector::Progress Submitted;
  bool RanOut;
};

/// Runs the roots that have one first function.
class Family {
public:
  Family(Program &Code, Collector &Results, kernel::Uses &Kernels)
      : Engine(Code), Results(Results), Verdicts(makeVerdicts(Results)),
        Recorder(makeKernelRecorder(Kernels)), Revision(Code.revision()) {}

  /// False if another file has been loaded, which its stages may have missed.
  bool isCurrent() const { return Revision == Engine.program().revision(); }
  void run(const Root &Start, ArrayRef<Root> Later);

private:
  void observeWith(const CheckList &Checks);

  Executor Engine;
  Collector &Results;
  std::unique_ptr<Observer> Verdicts;
  std::unique_ptr<Observer> Recorder;
  size_t Revision;
  /// One for each of the first functions of the latest life.
  llvm::SmallVector<Stage, 0> Stages;
};

} // namespace

void Family::observeWith(const CheckList &Checks) {
  std::vector<Observer *> All{Verdicts.get(), Recorder.get()};
  for (const auto &Each : Checks)
    All.push_back(Each.get());
  Engine.setObservers(std::move(All));
}

void Family::run(const Root &Start, ArrayRef<Root> Later) {
  size_t Done = 0;
  while (Done < std::min(Stages.size(), Start.size()) &&
         Stages[Done].Fn == Start[Done])
    ++Done;
  Stages.truncate(Done);
  // It would stop where an earlier life did.
  if (Done && Stages.back().RanOut)
    return;

  const CheckList Checks =
      Done ? clone(Stages.back().Checks)
           : makeChecks(Engine.program(), Start.front(), Results);
  observeWith(Checks);
  Results.beginRoot(Start);
  if (Done) {
    Engine.restore(Stages.back().Paths);
    Results.resume(Stages.back().Submitted);
  } else {
    Engine.begin(Start);
  }

  const size_t Budget = Engine.budgetOf(Start);
  for (bool RanOut = false; Done < Start.size() && !RanOut; ++Done) {
    // What several lives share may go as far as any of them could.
    size_t Limit = Budget;
    bool IsShared = false;
    for (const Root &Other : Later)
      if (sharedStart(Start, Other) > Done) {
        Limit = std::max(Limit, Engine.budgetOf(Other));
        IsShared = true;
      }
    RanOut = !Engine.advance(*Start[Done], Limit);
    if (IsShared)
      Stages.push_back({Start[Done], Engine.save(), clone(Checks),
                        Results.progress(), RanOut});
  }
  const bool Complete = Engine.end(Budget);
  Results.endRoot(Engine.entered(), Complete);
}

void runRoots(ArrayRef<Root> Roots, Program &Code, Collector &Results,
              kernel::Uses &Kernels) {
  llvm::DenseMap<const ir::Function *, std::unique_ptr<Family>> Families;
  while (!Roots.empty()) {
    const Root &Start = Roots.front();
    Roots = Roots.drop_front();
    // The lives of one class follow each other.
    const ArrayRef<Root> Later = Roots.take_while([&](const Root &Each) {
      return Start.size() > 1 && Each.front()->Class == Start.front()->Class;
    });
    std::unique_ptr<Family> &Own = Families[Start.front()];
    if (!Own || !Own->isCurrent())
      Own = std::make_unique<Family>(Code, Results, Kernels);
    Own->run(Start, Later);
    if (llvm::none_of(
            Later, [&](const Root &Each) { return sharedStart(Start, Each); }))
      Own.reset();
  }
}

} // namespace cujit::checks
