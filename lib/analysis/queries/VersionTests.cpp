#include "lib/analysis/queries/VersionTests.h"
#include "lib/analysis/State.h"
#include "lib/analysis/Versions.h"

namespace cujit::analysis {

std::optional<VersionTest> versionTest(const Fact &Tested, PathView Here) {
  const State &S = Here.state();
  const Fact Normal = Tested.normalised();
  if (Normal.Subject.parts().size() != 1)
    return std::nullopt;
  const auto [Number, Factor] = Normal.Subject.parts().front();
  const auto Version = versionHolding(S.world(), Number);
  if (!Version || S.Known.proves(Tested) || !S.Known.allows(Tested))
    return std::nullopt;
  const Range Majors = S.Known.bounds(Term::of(Version->Major));
  const int64_t First = Normal.Within.Low == -Unbounded ? Normal.Within.High + 1
                                                        : Normal.Within.Low;
  return VersionTest{Version->Major,
                     Number == Version->Minor,
                     Normal.Within.isPoint(),
                     (First + Factor - 1) / Factor,
                     Majors.Low,
                     Majors.High == S.info(Version->Major).Bounds.High &&
                         !S.isObscured(Version->Major)};
}

Symbol majorIn(const Term &Number, PathView Here) {
  for (const Symbol Part : llvm::make_first_range(Number.parts()))
    if (const auto Version = versionHolding(Here.state().world(), Part);
        Version && Version->Major == Part)
      return Part;
  return NoSymbol;
}

Symbol majorAmongOthers(const Fact &Tested, PathView Here) {
  return Tested.Subject.parts().size() > 1 ? majorIn(Tested.Subject, Here)
                                           : NoSymbol;
}

} // namespace cujit::analysis
