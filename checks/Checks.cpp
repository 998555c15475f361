#include "checks/Checks.h"
#include "checks/Collector.h"
#include "checks/Kernels.h"
#include "checks/Runner.h"

namespace cujit::checks {

llvm::ArrayRef<CheckInfo> all() {
  static constexpr CheckInfo All[] = {
#define CUJIT_CHECK(Class, Name, Sureness, Stake, Summary)                     \
  {"cujit-" Name, Summary},
#include "checks/Checks.def"
  };
  return All;
}

static std::vector<Root> onlyRoots(Program &Code, const Options &Settings,
                                   Collector &Results) {
  std::vector<Root> Roots = Code.roots();
  llvm::erase_if(Roots, [&](const Root &Start) {
    const ir::Span &Where = Start.front()->Where;
    return Start.size() > 1 ||
           !Settings.Only.contains({Where.Path, Where.End - 1, Where.End - 1});
  });
  for (const Root &Start : Roots)
    if (Settings.OnlyHasCallers)
      Results.assumeCallers(*Start.front());
  return Roots;
}

Report run(const fix::Lowered &File, const Options &Settings,
           ir::Workspace *Others) {
  Program Code(*File.Unit, Others);
  Collector Results(File, Settings);
  kernel::Uses Kernels;
  if (Settings.Only.isValid()) {
    runRoots(onlyRoots(Code, Settings, Results), Code, Results, Kernels);
  } else {
    runRoots(Code.roots(), Code, Results, Kernels);
    for (const ir::Function *Callee : Results.awaitingCallers())
      runRoots(Code.callersElsewhere(*Callee), Code, Results, Kernels);
  }

  if (File.FindLaunches)
    File.FindLaunches(Others, Kernels);
  const ResolvedUses Resolved(Kernels);
  for (const auto &Each : makeChecks(Code, nullptr, Results))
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
