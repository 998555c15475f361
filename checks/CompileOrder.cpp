// An unoptimised compile changes the code that NVRTC emits for later kernels.
#include "checks/Check.h"

namespace cujit::checks {

static constexpr unsigned FirstAffectedArchitecture = 100;
static constexpr int AffectedMajor = 13;
static constexpr int FirstAffectedMinor = 1;
/// The newest release that was measured, which is still affected.
static constexpr int NewestMinor = 5;

static const Option *plainDebug(const OptionList *Options) {
  return findOption(Options, OptionKind::DeviceOptimise)
             ? nullptr
             : findOption(Options, OptionKind::DeviceDebug);
}

/// The option that turns the optimiser off, if there is one.
static const Option *unoptimised(const OptionList *Options) {
  const Option *Fast = findOption(Options, OptionKind::FastCompileMax);
  return Fast ? Fast : plainDebug(Options);
}

/// That option, if it leaves a trace in the process. A compile that stops at IR
/// leaves none.
static const Option *lastingOption(const OptionList *Options) {
  return stopsAtIr(Options) ? nullptr : unoptimised(Options);
}

static std::string consequence(const OptionList *Options) {
  llvm::StringRef Remedy = "use --Ofast-compile=mid or separate processes";
  if (plainDebug(Options))
    Remedy = findOption(Options, OptionKind::FastCompileMax)
                 ? "use separate processes"
                 : "add -dopt=on or use separate processes";
  return (", which changes the code of later kernels and since NVRTC 13.1 has "
          "ended in CUDA error 700 on sm_120; " +
          Remedy)
      .str();
}

static bool mayBeAffectedRelease(PathView Here) {
  for (int Minor = FirstAffectedMinor; Minor <= NewestMinor; ++Minor)
    if (Here.mayBeRelease(AffectedMajor, Minor))
      return true;
  return false;
}

namespace {
enum class Family : uint8_t { Unknown, Older, Affected };
} // namespace

static Family familyOf(const OptionList &Options) {
  if (const auto Target = targetArchitecture(Options))
    return *Target < FirstAffectedArchitecture ? Family::Older
                                               : Family::Affected;
  return Options.Complete && !namesTarget(Options) ? Family::Older
                                                   : Family::Unknown;
}

namespace {

class CompileOrder : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, PathView Here) override {
    if (Call.Fn->Lib != api::Library::Nvrtc ||
        Call.Fn->Does != api::Action::Compile || !Call.Options)
      return;
    Compile &Seen =
        Compiles.emplace_back(Compile{Call, decisionsOf(Here), {}, {}});
    if (!mayBeAffectedRelease(Here))
      return;
    if (!unoptimised(Call.Options.get()) && Call.Options->Complete)
      for (const Handle &Earlier : Here.handles())
        checkEarlier(Earlier, Call, Here);
    const Option *Lasting = lastingOption(Call.Options.get());
    if (!Lasting || isInMain())
      return;
    for (const Decision &Made : Seen.Decisions)
      Seen.VariesByCall.push_back(variesByCall(Made, Here));
    Seen.IfChosen =
        warning(Call.At, Here,
                "some calls compile with " + Lasting->Text +
                    " and others without" + consequence(Call.Options.get()))
            .note(Lasting->MadeAt, "the option is added here")
            .strictIf(classifyOption(Lasting->Text) ==
                          OptionKind::DeviceDebug ||
                      familyOf(*Call.Options) == Family::Older)
            .latentIf(root().IsLocal);
    Seen.IfChosen->Witness.clear();
  }

  void onEnd(bool) override {
    for (Compile &Each : Compiles)
      if (const auto Choice = Each.IfChosen ? choiceOf(Each) : std::nullopt;
          Choice && Each.VariesByCall[*Choice])
        submit(Each.IfChosen->note(Each.Decisions[*Choice].Condition,
                                   "this can differ from call to call"));
  }

private:
  struct Compile {
    ApiCall Call;
    std::vector<Decision> Decisions;
    std::vector<bool> VariesByCall;
    /// The fault, if the caller decides whether the compile is optimised.
    std::optional<Draft> IfChosen;
  };

  void checkEarlier(const Handle &Earlier, const ApiCall &Call,
                    PathView Here) const {
    const Option *Lasting = lastingOption(Earlier.Options.get());
    if (Earlier.Lib != api::Library::Nvrtc || !Lasting)
      return;
    // The trace is kept for each family of targets on its own.
    const Family Before = familyOf(*Earlier.Options);
    const Family Now = familyOf(*Call.Options);
    if (Before == Now || Before == Family::Unknown || Now == Family::Unknown)
      submit(warning(Call.At, Here,
                     "this process has already compiled with " + Lasting->Text +
                         consequence(Earlier.Options.get()))
                 .note(Lasting->MadeAt, "the earlier compile gets this option")
                 .needs(Needs::SurePath)
                 .strictIf(Now == Family::Older));
  }

  /// The decision that parts this path from the nearest one without the option.
  std::optional<size_t> choiceOf(const Compile &Own) const {
    std::optional<size_t> Latest;
    for (const Compile &Other : Compiles) {
      const Option *Theirs = unoptimised(Other.Call.Options.get());
      if (Other.Call.At.At != Own.Call.At.At ||
          Other.Call.At.In != Own.Call.At.In ||
          (Theirs &&
           Theirs->Text == lastingOption(Own.Call.Options.get())->Text))
        continue;
      const size_t Shared = sharedDecisions(Own.Decisions, Other.Decisions);
      if (Shared < Own.Decisions.size())
        Latest = std::max(Shared, Latest.value_or(0));
    }
    return Latest;
  }

  std::vector<Compile> Compiles;
};

} // namespace

std::unique_ptr<Check> makeCompileOrder(const Setup &Given) {
  return makeCheck<CompileOrder>(Given);
}

} // namespace cujit::checks
