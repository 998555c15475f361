#include "checks/Checks.h"
#include "checks/Collector.h"
#include "checks/Kernels.h"
#include "lib/analysis/Executor.h"

namespace cujit::checks {

llvm::ArrayRef<CheckInfo> all() {
  static constexpr CheckInfo All[] = {
#define CUJIT_CHECK(Class, Name, Sureness, Stake, Summary)                     \
  {"cujit-" Name, Summary},
#include "checks/Checks.def"
  };
  return All;
}

/// Every check runs, enabled or not, because verdicts on sites need several.
static auto makeChecks(Program &Code, const Root &Start, Collector &Results) {
  return std::array{
#define CUJIT_CHECK(Class, Name, Sureness, Stake, Summary)                     \
  make##Class({"cujit-" Name, Needs::Sureness, Impact::Stake, Start, Code,     \
               Results, Results.isStrict("cujit-" Name)}),
#include "checks/Checks.def"
  };
}

static void analyse(Program &Code, const Root &Start, Collector &Results,
                    kernel::Uses &Kernels) {
  const auto Checks = makeChecks(Code, Start, Results);
  const std::unique_ptr<Observer> Verdicts = makeVerdicts(Results);
  const std::unique_ptr<Observer> Recorder = makeKernelRecorder(Kernels);
  Executor Engine(Code);
  Engine.addObserver(*Verdicts);
  Engine.addObserver(*Recorder);
  for (const auto &Each : Checks)
    Engine.addObserver(*Each);
  Results.beginRoot(Start);
  const bool Complete = Engine.run(Start);
  Results.endRoot(Engine.entered(), Complete);
}

Report run(const fix::Lowered &File, const Options &Settings,
           ir::Workspace *Others) {
  Program Code(*File.Unit, Others);
  Collector Results(File, Settings);
  kernel::Uses Kernels;
  for (const Root &Start : Code.roots())
    analyse(Code, Start, Results, Kernels);
  for (const ir::Function *Callee : Results.awaitingCallers())
    for (const Root &Start : Code.callersElsewhere(*Callee))
      analyse(Code, Start, Results, Kernels);

  if (File.FindLaunches)
    File.FindLaunches(Others, Kernels);
  const ResolvedUses Resolved(Kernels);
  const Root NoRoot;
  for (const auto &Each : makeChecks(Code, NoRoot, Results))
    Each->onKernels(Resolved);
  Report Result = Results.finish();
  for (auto &[Where, Site] : Resolved.verdicts())
    if (Results.isOwn(Where)) {
      Site.Where = File.Syntax->locate(Where);
      Result.Launches.push_back(std::move(Site));
    }
  return Result;
}

} // namespace cujit::checks
