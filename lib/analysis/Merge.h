// Keeps the number of paths small: paths that agree on everything tracked
// become one, and loops forget what they change.
#ifndef CUJIT_ANALYSIS_MERGE_H
#define CUJIT_ANALYSIS_MERGE_H

#include "lib/analysis/State.h"

namespace cujit::analysis {

/// Past this many paths at one point, tracked values that differ become
/// unknown too.
constexpr size_t MaxPaths = 48;

/// Adds \p New to \p Paths, merged with one of them if that loses nothing.
void addPath(std::vector<State> &Paths, State &&New);

/// Makes what a loop has changed in \p Written stand for any further round.
void widen(State &S, llvm::ArrayRef<ObjectId> Written);

} // namespace cujit::analysis

#endif
