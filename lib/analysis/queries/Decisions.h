// The branches that a path took when both ways were open.
#ifndef CUJIT_ANALYSIS_QUERIES_DECISIONS_H
#define CUJIT_ANALYSIS_QUERIES_DECISIONS_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

struct Step;

struct Decision {
  /// The same on all paths that share the decision.
  const Step *Id = nullptr;
  const ir::Span *Condition = nullptr;
  bool Taken = false;
  /// The API function whose failure it assumes, if any.
  const api::Function *Failure = nullptr;
};

/// Oldest first.
std::vector<Decision> decisionsOf(PathView Here);
/// How many decisions two paths made together before they parted.
size_t sharedDecisions(llvm::ArrayRef<Decision> A, llvm::ArrayRef<Decision> B);
/// The latest few that a reader needs in order to believe a fault at \p At.
std::vector<Decision> decisionsBehind(Place At, PathView Here, size_t Limit);
/// Whether the condition rests on an argument or a member.
bool variesByCall(const Decision &Made, PathView Here);
/// Whether the path has branched on something that the caller passed.
bool testsArgument(PathView Here);
/// Whether the last decision hung on the result of a call out of view.
bool turnedOnUnseenResult(PathView Here);
/// Whether the path exists only if a destroy call itself fails.
bool needsFailedDestroy(PathView Here);
/// Whether a failure may be what the function is after, as in a test.
bool mayExpectErrors(const ir::Function &Fn);

} // namespace cujit::analysis

#endif
