#include "checks/Kernels.h"
#include "lib/api/Hints.h"

using cujit::kernel::Resolution;

namespace cujit::checks {
namespace {

class Recorder : public Observer {
public:
  explicit Recorder(kernel::Uses &Into) : Into(Into) {}

  void onLookup(const kernel::Lookup &Call, PathView Here) override {
    if (!Here.restsOnGuess())
      Into.Lookups.push_back(Call);
  }
  void onLaunch(const kernel::Launch &Call, PathView Here) override {
    Into.Launches.push_back(Call);
    if (!Here.restsOnGuess())
      return;
    kernel::Launch &Doubtful = Into.Launches.back();
    Doubtful = {{Call}, Call.Api};
    Doubtful.Kernel.WhyUnknown = "the path to it rests on a guess";
  }

private:
  kernel::Uses &Into;
};

/// Where the ways to a launch differ, a later one in this list prevails.
enum class Weight : uint8_t {
  KernelUnknown,
  UnknownByItself,
  SafeForCaller,
  UnknownForCaller,
  SafeByItself,
  Faulty,
};

} // namespace

std::unique_ptr<Observer> makeKernelRecorder(kernel::Uses &Into) {
  return std::make_unique<Recorder>(Into);
}

bool mayExpectErrors(const kernel::Call &Made) {
  return api::hints(api::Hint::Test, Made.Function);
}

static bool sameKernel(const kernel::Lookup &A, const kernel::Lookup &B) {
  return A.Name == B.Name && A.From && B.From &&
         A.From->Code.Characters == B.From->Code.Characters &&
         A.From->Options.Known == B.From->Options.Known;
}

/// Whether this call fits another kernel, and this kernel other arguments. The
/// tests that choose the two may then agree in a way that is not seen.
static bool mayBeCrossed(const ResolvedLaunch &Each,
                         llvm::ArrayRef<ResolvedLaunch> All) {
  const kernel::Launch &Call = Each.Call;
  if (Call.Through != kernel::Interface::Addresses &&
      Call.Through != kernel::Interface::Buffer)
    return false;
  bool CallFits = false;
  bool KernelFits = false;
  for (const ResolvedLaunch &Other : All) {
    if (!Other.signature() || !Other.Arguments.Misfits.empty())
      continue;
    if (sameKernel(Other.Call.Kernel, Call.Kernel))
      KernelFits = true;
    else if (Other.Call.Where == Call.Where)
      CallFits |= Other.Call.Callers == Call.Callers;
  }
  return CallFits && KernelFits;
}

ResolvedUses::ResolvedUses(const kernel::Uses &All) {
  kernel::Reader Sources;
  auto Resolve = [&](const kernel::Lookup &Call) {
    if (Call.From)
      return Sources.resolve(*Call.From, Call.Name, Call.How);
    Resolution Lost;
    Lost.WhyUnknown = Call.WhyUnknown;
    return Lost;
  };
  for (const kernel::Lookup &Call : All.Lookups)
    Lookups.push_back({Call, Resolve(Call)});
  for (const kernel::Launch &Call : All.Launches) {
    Launches.push_back({Call, Resolve(Call.Kernel), {}});
    if (const kernel::Signature *Kernel = Launches.back().signature())
      Launches.back().Arguments = kernel::fitOf(Call, *Kernel);
  }
  std::vector<ResolvedLaunch *> Crossed;
  for (ResolvedLaunch &Each : Launches)
    if (!Each.Arguments.Misfits.empty() && mayBeCrossed(Each, Launches))
      Crossed.push_back(&Each);
  for (ResolvedLaunch *Each : Crossed) {
    Each->Arguments.Misfits.clear();
    Each->Arguments.WhyUnknown =
        "it fits only some of the kernels that may reach it";
  }
}

static LaunchSite verdictOn(const ResolvedLaunch &Each) {
  LaunchSite Site{
      Each.Call.Api, {}, kernel::withoutHoles(Each.Call.Kernel.Name)};
  if (Site.Kernel == "...")
    Site.Kernel.clear();
  const std::vector<kernel::Misfit> &Misfits = Each.Arguments.Misfits;
  if (Each.Found.Is == Resolution::Unknown) {
    Site.Reason = Each.Found.WhyUnknown;
  } else if (!Each.signature()) {
    Site.Result = Verdict::Faulty;
    Site.Reason = "cujit-kernel-name";
  } else if (!llvm::all_of(Misfits, [](const auto &M) { return M.MayWork; })) {
    Site.Result = Verdict::Faulty;
    Site.Reason = "cujit-launch-arguments";
  } else if (!Misfits.empty()) {
    Site.Reason = "argument " + std::to_string(Misfits[0].Argument + 1) +
                  " fits its parameter only for some values";
  } else if (!Each.Arguments.WhyUnknown.empty()) {
    Site.Reason = Each.Arguments.WhyUnknown;
  } else {
    Site.Result = Verdict::Safe;
    Site.Reason =
        Each.Call.Callers.empty()
            ? "each argument fits its parameter"
            : "each argument fits its parameter, for the callers in view";
  }
  return Site;
}

static Weight weigh(const ResolvedLaunch &Each, Verdict Result) {
  const bool ByItself = Each.Call.Callers.empty();
  if (Result == Verdict::Faulty)
    return Weight::Faulty;
  if (Result == Verdict::Safe)
    return ByItself ? Weight::SafeByItself : Weight::SafeForCaller;
  if (!ByItself)
    return Weight::UnknownForCaller;
  return Each.signature() ? Weight::UnknownByItself : Weight::KernelUnknown;
}

std::vector<std::pair<ir::Span, LaunchSite>> ResolvedUses::verdicts() const {
  std::vector<std::pair<ir::Span, LaunchSite>> Sites;
  for (const ResolvedLaunch &First : Launches) {
    const ir::Span &Where = First.Call.Where;
    if (llvm::is_contained(llvm::make_first_range(Sites), Where))
      continue;
    std::map<Weight, LaunchSite> Opinions;
    for (const ResolvedLaunch &Each : Launches)
      if (Each.Call.Where == Where) {
        LaunchSite Site = verdictOn(Each);
        Opinions.try_emplace(weigh(Each, Site.Result), std::move(Site));
      }
    // Of the function's own paths, a safe one does not speak for another.
    if (Opinions.count(Weight::UnknownByItself))
      Opinions.erase(Weight::SafeByItself);
    Sites.emplace_back(Where, std::move(Opinions.rbegin()->second));
  }
  return Sites;
}

} // namespace cujit::checks
