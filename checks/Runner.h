// Runs the checks on each root. Lives that start alike run that start once.
#ifndef CUJIT_CHECKS_RUNNER_H
#define CUJIT_CHECKS_RUNNER_H

#include "checks/Collector.h"
#include "lib/kernel/Launch.h"

namespace cujit::checks {

using CheckList = std::vector<std::unique_ptr<Check>>;

/// Every check, enabled or not, because verdicts on sites need several.
CheckList makeChecks(const Program &Code, const ir::Function *Start,
                     Collector &Results);

void runRoots(llvm::ArrayRef<Root> Roots, Program &Code, Collector &Results,
              kernel::Uses &Kernels);

} // namespace cujit::checks

#endif
