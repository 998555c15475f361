// An unoptimised compile changes the code that NVRTC emits for later kernels.
#include "checks/Check.h"
#include "lib/analysis/CompileOptions.h"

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
  return findOption(Options, OptionKind::LinkTimeOptimise) ||
                 findOption(Options, OptionKind::OptixIr)
             ? nullptr
             : unoptimised(Options);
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

static bool mayBeAffectedRelease(const State &S) {
  for (int Minor = FirstAffectedMinor; Minor <= NewestMinor; ++Minor)
    if (S.mayBeRelease(AffectedMajor, Minor))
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

/// The step at which the path \p Last left the one that it shares \p Fork with.
static const Step *stepAfter(const Step *Fork, const Step *Last) {
  while (Last && Last->Previous != Fork)
    Last = Last->Previous;
  return Last;
}

namespace {

class CompileOrder : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, const State &S) override {
    if (Call.Fn->Lib != api::Library::Nvrtc ||
        Call.Fn->Does != api::Action::Compile || !Call.Options ||
        followsObject())
      return;
    Compiles.push_back({Call, S});
    if (unoptimised(Call.Options.get()) || !Call.Options->Complete ||
        !mayBeAffectedRelease(S))
      return;
    for (const Handle &Earlier : S.Handles) {
      const Option *Lasting = Earlier.Lib == api::Library::Nvrtc
                                  ? lastingOption(Earlier.Options.get())
                                  : nullptr;
      if (!Lasting || S.Unsure)
        continue;
      // The trace is kept for each family of targets on its own.
      const Family Before = familyOf(*Earlier.Options);
      const Family Now = familyOf(*Call.Options);
      if (Before != Family::Unknown && Now != Family::Unknown && Before != Now)
        continue;
      Draft Found =
          draft(Call.At, S, Severity::Warning,
                "this process has already compiled with " + Lasting->Text +
                    consequence(Earlier.Options.get()));
      Found.note(Lasting->MadeAt, "the earlier compile gets this option");
      Found.StrictOnly = Now == Family::Older;
      submit(std::move(Found));
    }
  }

  void onEnd(bool) override {
    for (const auto &[Call, S] : Compiles) {
      const Option *Lasting = lastingOption(Call.Options.get());
      const Step *Choice =
          Lasting && mayBeAffectedRelease(S) ? choiceOf(Call, S) : nullptr;
      if (!Choice || root().Purpose == ir::Function::Main ||
          !isPerCall(*Choice, S))
        continue;
      Draft Found =
          draft(Call.At, S, Severity::Warning,
                "some calls compile with " + Lasting->Text +
                    " and others without" + consequence(Call.Options.get()));
      Found.Witness.clear();
      Found.note(Lasting->MadeAt, "the option is added here")
          .note(&Choice->At->Where, "this can differ from call to call");
      Found.StrictOnly =
          classifyOption(Lasting->Text) == OptionKind::DeviceDebug ||
          familyOf(*Call.Options) == Family::Older;
      Found.Latent = root().IsLocal;
      submit(std::move(Found));
    }
  }

private:
  static bool isPerCall(const Step &Choice, const State &S) {
    return llvm::any_of(S.sourcesOf(Value::number(Choice.Condition)),
                        [&](Symbol Source) {
                          return S.info(Source).From == Origin::Argument ||
                                 S.info(Source).From == Origin::Member;
                        });
  }

  /// The branch that parts this path from the nearest one without the option.
  const Step *choiceOf(const ApiCall &Call, const State &S) const {
    const Step *Latest = nullptr;
    for (const auto &[Other, OtherPath] : Compiles) {
      if (Other.At.At != Call.At.At || Other.At.In != Call.At.In)
        continue;
      const Option *Theirs = unoptimised(Other.Options.get());
      if (Theirs && Theirs->Text == lastingOption(Call.Options.get())->Text)
        continue;
      const Step *Choice =
          stepAfter(commonStep(S.Trace, OtherPath.Trace), S.Trace);
      if (Choice && (!Latest || Choice->Depth > Latest->Depth))
        Latest = Choice;
    }
    return Latest;
  }

  std::vector<std::pair<ApiCall, State>> Compiles;
};

} // namespace

std::unique_ptr<Check> makeCompileOrder(const Context &Given) {
  return std::make_unique<CompileOrder>(Given);
}

} // namespace cujit::checks
