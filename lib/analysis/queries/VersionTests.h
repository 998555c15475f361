// Comparisons of one of a version's two numbers with a constant.
#ifndef CUJIT_ANALYSIS_QUERIES_VERSIONTESTS_H
#define CUJIT_ANALYSIS_QUERIES_VERSIONTESTS_H

#include "lib/analysis/Observer.h"

namespace cujit::analysis {

struct VersionTest {
  /// The major number, which stands for the version.
  Symbol Version = NoSymbol;
  bool IsOfMinor = false;
  /// Otherwise it parts the numbers below Threshold from the others.
  bool IsEquality = false;
  int64_t Threshold = 0;
  /// The least major number that the path allows, or 0.
  int64_t LeastMajor = 0;
  /// The path allows every later major number, and no unseen code has tested
  /// it.
  bool MeetsLaterMajors = false;
};

/// None unless the outcome is open on this path.
std::optional<VersionTest> versionTest(const Fact &Tested, PathView Here);

/// The major number that \p Number is computed from, if any.
Symbol majorIn(const Term &Number, PathView Here);

/// The major number that a comparison of several numbers involves, such as
/// `major > wanted` or one of a packed version.
Symbol majorAmongOthers(const Fact &Tested, PathView Here);

} // namespace cujit::analysis

#endif
