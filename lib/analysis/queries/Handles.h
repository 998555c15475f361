// Questions about programs, linkers and link states.
#ifndef CUJIT_ANALYSIS_QUERIES_HANDLES_H
#define CUJIT_ANALYSIS_QUERIES_HANDLES_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

/// The handle that the call was given, if it is one that the path knows.
const Handle *handleOf(const ApiCall &Call, PathView Here);
/// Of the latest compile; untested if there is no handle or no compile.
Outcome compileOutcome(const Handle *H, PathView Here);
/// Whether the path shows that the handle's creation, an input or its latest
/// compile failed.
bool hasFailed(const Handle *H, PathView Here);
/// Whether a failed compile can be an error in the source, which is what logs
/// explain.
bool mayBeSourceError(const Handle &H, PathView Here);
/// Whether the function that made the handle leaves it to nobody.
bool isAbandoned(const Handle &H, const Exit &Way, PathView Here);

/// The variable that a handle was read from.
struct HandleVariable {
  /// The same for all reads of one variable; null if there is none.
  const void *Id = nullptr;
  bool IsMember = false;
  /// Only code that is handed the handle can see it.
  bool IsLocal = false;
  /// Its declaration, if nothing has been stored in it.
  const ir::Op *UnsetSince = nullptr;
};
HandleVariable variableOf(const Value &Given, PathView Here);

} // namespace cujit::analysis

#endif
