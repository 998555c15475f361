// A test of a version goes wrong at the next major release.
#include "checks/Check.h"

namespace cujit::checks {

namespace {

class MinorTests : public Check {
public:
  using Check::Check;

  void onCompare(Place At, const Fact &Tested, PathView Here) override {
    if (const Symbol Major = majorAmongOthers(Tested, Here))
      NotFollowed.insert(Major);
    const auto Test = versionTest(Tested, Here);
    if (Test && !Test->IsOfMinor)
      OfMajor.emplace_back(*Test, At);
    else if (Test && !Test->IsEquality && Test->MeetsLaterMajors &&
             !countsDigits(*Test))
      OfMinor.emplace_back(*Test, describe(*Test, At, Here));
  }

  void onSelect(const Term &Key, PathView Here) override {
    if (const Symbol Major = majorIn(Key, Here))
      NotFollowed.insert(Major);
  }

  void onEnd(bool Complete) override {
    for (auto &[Test, Found] : OfMinor)
      if (Complete && !isMadeUpFor(Test) && !NotFollowed.contains(Test.Version))
        submit(Found);
  }

private:
  /// As `minor < 10` does, where the two numbers are written as one.
  static bool countsDigits(const VersionTest &Test) {
    return Test.Threshold == 10 && !Test.LeastMajor;
  }

  Draft describe(const VersionTest &Test, Place At, PathView Here) const {
    const std::string Least = std::to_string(Test.LeastMajor);
    Draft Found = warning(
        At, Here,
        (Test.LeastMajor
             ? "this tests the minor version for every major one from " +
                   Least + " on, so " + std::to_string(Test.LeastMajor + 1) +
                   ".0 counts as older than " + Least + "." +
                   std::to_string(Test.Threshold)
             : "this tests the minor version alone, so the first release of "
               "each major "
               "version counts as an old one") +
            "; compare the two numbers as a pair");
    Found.Witness.clear();
    Found.WhyNoFix = "the major number that is meant is not given with it";
    for (const auto &[Major, Where] : llvm::reverse(OfMajor))
      if (Major.Version == Test.Version && Where.In == At.In &&
          Major.Threshold == Test.LeastMajor)
        return Found.note(Where.At, "the major version is tested here")
            .repair(fix::ComparePair{Where.At->Where, At.At->Where});
    return Found;
  }

  /// Whether another test may single out the later major numbers, as in
  /// `(major >= 12 && minor >= 9) || major >= 13`.
  bool isMadeUpFor(const VersionTest &Minor) const {
    return llvm::any_of(
        llvm::make_first_range(OfMajor), [&](const VersionTest &Major) {
          return Major.Version == Minor.Version &&
                 Major.Threshold + Major.IsEquality > Minor.LeastMajor;
        });
  }

  std::vector<std::pair<VersionTest, Place>> OfMajor;
  std::vector<std::pair<VersionTest, Draft>> OfMinor;
  /// Major numbers with a test or a table that may single out the later ones.
  llvm::DenseSet<Symbol> NotFollowed;
};

} // namespace

std::unique_ptr<Check> makeVersionTest(const Setup &Given) {
  return makeCheck<MinorTests>(Given);
}

} // namespace cujit::checks
