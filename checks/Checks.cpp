#include "checks/Checks.h"
#include "checks/Collector.h"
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
static void analyse(Program &Code, const Root &Start, Collector &Results) {
  const std::unique_ptr<Check> Checks[] = {
#define CUJIT_CHECK(Class, Name, Sureness, Stake, Summary)                     \
  make##Class({"cujit-" Name, Needs::Sureness, Impact::Stake, Start, Code,     \
               Results, Results.isStrict("cujit-" Name)}),
#include "checks/Checks.def"
  };
  const std::unique_ptr<Observer> Verdicts = makeVerdicts(Results);
  Executor Engine(Code);
  Engine.addObserver(*Verdicts);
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
  for (const Root &Start : Code.roots())
    analyse(Code, Start, Results);
  for (const ir::Function *Callee : Results.awaitingCallers())
    for (const Root &Start : Code.callersElsewhere(*Callee))
      analyse(Code, Start, Results);
  return Results.finish();
}

} // namespace cujit::checks
