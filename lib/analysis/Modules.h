// Modules, libraries and their kernels as handles.
//
// They are not tracked as programs are, since code that loads many under many
// conditions would have too many paths. A few paths stay apart for their sake,
// and where more are merged, the handles count as escaped.
#ifndef CUJIT_ANALYSIS_MODULES_H
#define CUJIT_ANALYSIS_MODULES_H

#include "lib/analysis/Operation.h"

namespace cujit::analysis {

/// The module of the kernel that \p Call is given; unset if it is not known.
Value moduleOfKernel(Operation &Now, const ApiCall &Call);
/// Whether a value from elsewhere is sure to be the same module each time. What
/// an iterator or a getter out of view gives may have moved on.
bool namesOneModule(const State &S, Symbol Id);
/// What a load or a lookup gives for its first parameter.
Value loadedResult(Operation &Now, const ApiCall &Call);
void configureKernel(State &S);
/// Code out of view, called \p Name, may unload every module with its context.
void noteUnknownCall(State &S, llvm::StringRef Name);

/// Whether two paths have the same modules and kernels in the same places.
bool sameModules(const State &A, const State &B);
/// \p Before is \p Into as it was, before \p Other was merged into it, and
/// \p AreSame is what sameModules says of those two.
void joinModules(State &Into, const State &Before, const State &Other,
                 bool AreSame);

} // namespace cujit::analysis

#endif
