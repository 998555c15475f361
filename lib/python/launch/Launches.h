// Finds the lookups and launches of kernels in a Python file.
#ifndef CUJIT_PYTHON_LAUNCH_LAUNCHES_H
#define CUJIT_PYTHON_LAUNCH_LAUNCHES_H

#include "lib/ir/Unit.h"
#include "lib/ir/Workspace.h"
#include "lib/kernel/Launch.h"
#include "lib/python/Tree.h"

namespace cujit::python::launch {

/// A quick test of whether any call in \p Source could be one.
bool mayLaunch(const Tree &Source);
/// The same, less exactly, for plain Python that is yet to be parsed.
bool mayLaunch(llvm::StringRef Code);

/// \p Unit keeps the paths. \p Files may be null.
void findLaunches(const Tree &Source, ir::Unit &Unit, ir::Workspace *Files,
                  kernel::Uses &Found);

} // namespace cujit::python::launch

#endif
