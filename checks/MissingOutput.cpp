// Code is fetched that the compile did not produce.
#include "checks/Check.h"

namespace cujit::checks {

using api::Content;

/// The handles for which a query of the size of code is known to have
/// succeeded.
static constexpr PathSet QueryWasChecked("query-checked");

static Draft fetchesNothing(const Write &W, PathView Here,
                            llvm::StringRef Compile, llvm::StringRef Remedy) {
  return warning(W.Call->At, Here,
                 "a compile " + Compile + " produces no " + W.Output->Noun +
                     ", so this fetches nothing; " + Remedy);
}

namespace {

class MissingOutput : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, PathView Here) override {
    const Symbol Id = Call.HandleValue.asSymbol();
    if (Call.Fn->Does == api::Action::Compile) {
      const OptionList *Options = Call.Options.get();
      NeverCompiled.clear(Id);
      if (!Options || !Options->Complete ||
          findOption(Options, OptionKind::LinkTimeOptimise))
        NeverLto.clear(Id);
      if (!findOption(Options, OptionKind::OptixIr))
        AlwaysOptix.clear(Call.At.At);
    }
    if (const auto Code = fetchedImage(Call, Here);
        Code && KnownToFail.contains(Code->CompileStatus) &&
        Here.outcomeOf(Code->CompileStatus).mayBeUnnoticedFailure() &&
        !Here.restsOnGuess())
      LoadedAfterFailure.insert(Code->CompileStatus);
    if (Call.Fn->Does == api::Action::QuerySize && !Call.Fn->Fetches->isLog())
      Queries.emplace_back(Call.Status, Id);
  }

  void onWrite(const Write &W, PathView Here) override {
    const Handle *H = handleOf(*W.Call, Here);
    if (!W.Output || W.Output->isLog() || !H || H->Escaped ||
        findsOutInTime(W, *H, Here))
      return;
    const Outcome Compile = compileOutcome(H, Here);
    const bool SizeIsOutOfView = Here.isOutOfView(W.Size.asSymbol());
    if (Compile.Failed && !Compile.OutOfView)
      checkStatus(W, *H, Here, SizeIsOutOfView ? IfLoaded : Unchecked);
    else if (SizeIsOutOfView)
      return;
    else if (!H->CompiledAt)
      checkUncompiled(W, *H, Here);
    else if (Compile.isUntested())
      checkStatus(W, *H, Here, Unchecked);
    else if (H->Lib == api::Library::Nvrtc && H->Options)
      checkOptions(W, *H, Here);
  }

  void onBranch(PathView, PathView After) override {
    // A status that is tested after the fetch still stops the empty code.
    llvm::erase_if(Unchecked, [&](const auto &Each) {
      const Outcome Compile = After.outcomeOf(Each.first);
      return !KnownToFail.contains(Each.first) &&
             (Compile.Failed || Compile.OutOfView);
    });
    for (const auto &[Status, Id] : Queries)
      if (After.outcomeOf(Status).Succeeded)
        QueryWasChecked.insert(After, Id);
  }

  void onExit(const Exit &E, PathView Here) override {
    for (const Handle &H : Here.handles())
      if (H.Escaped)
        NeverCompiled.clear(H.Id);
    // A status that is handed back leaves the decision to the caller, unless
    // the empty code has been loaded by then.
    llvm::erase_if(Unchecked, [&](const auto &Each) {
      return !LoadedAfterFailure.contains(Each.first) &&
             llvm::any_of(E.Surviving, [&](const Value &V) {
               return llvm::is_contained(sourcesOfNumber(Here, V), Each.first);
             });
    });
  }

  void onEnd(bool Complete) override {
    for (const auto &[Status, Found] : Unchecked)
      submit(Found);
    for (const auto &[Status, Found] : IfLoaded)
      if (LoadedAfterFailure.contains(Status))
        submit(Found);
    // These rest on what no path does, as a path may have lost the link between
    // the test that chose the options and the one that chose the output.
    if (!Complete)
      return;
    for (const Draft &Found : NeverCompiled.remaining())
      submit(Found);
    for (const Draft &Found : NeverLto.remaining())
      submit(Found);
    for (const Draft &Found : AlwaysOptix.remaining())
      submit(Found);
  }

private:
  using DraftsByStatus = std::vector<std::pair<Symbol, Draft>>;

  /// By a test of the size, or of its query where that can fail.
  static bool findsOutInTime(const Write &W, const Handle &H, PathView Here) {
    if (W.Output->EmptySize)
      return !Here.mayBe(W.Size.asSymbol(), *W.Output->EmptySize);
    return H.Lib == api::Library::NvPtxCompiler &&
           QueryWasChecked.contains(Here, H.Id);
  }

  void checkUncompiled(const Write &W, const Handle &H, PathView Here) {
    if (H.CreatedAt && H.Lib != api::Library::NvFatbin &&
        variableOf(W.Call->HandleValue, Here).IsLocal &&
        !mayExpectErrors(root()))
      NeverCompiled.add(
          H.Id, warning(W.Call->At, Here,
                        "the " + W.Output->Noun +
                            " is fetched though nothing has been "
                            "compiled, so there is none; compile first")
                    .note(H.CreatedAt.At, "the handle is created here"));
  }

  void checkStatus(const Write &W, const Handle &H, PathView Here,
                   DraftsByStatus &Into) {
    const bool Failed = compileOutcome(&H, Here).Failed;
    if (Failed && !Here.restsOnGuess())
      KnownToFail.insert(H.CompileStatus);
    Into.emplace_back(
        H.CompileStatus,
        warning(W.Call->At, Here,
                "the " + W.Output->Noun + " is fetched " +
                    (Failed ? "after the compile failed"
                            : "though the compile's status was not checked") +
                    ", so a failure goes on with empty code; stop when the "
                    "compile fails")
            .impact(Impact::Hides)
            .note(H.CompiledAt.At,
                  Failed ? "this compile fails" : "this status is dropped"));
  }

  void checkOptions(const Write &W, const Handle &H, PathView Here) {
    constexpr llvm::StringRef Written = "the option is written here";
    const OptionList *Options = H.Options.get();
    const Option *Lto = findOption(Options, OptionKind::LinkTimeOptimise);
    const Option *Virtual = findOption(Options, OptionKind::VirtualArch);
    const Option *Optix = findOption(Options, OptionKind::OptixIr);
    const Content Wanted = W.Output->Holds;
    const bool WantsCode = Wanted == Content::Ptx || Wanted == Content::Cubin;
    if (Optix && !Lto && WantsCode)
      AlwaysOptix.add(H.CompiledAt.At,
                      fetchesNothing(W, Here, "with --optix-ir",
                                     "fetch the OptiX IR instead")
                          .note(Optix->MadeAt, Written));
    if (!Lto && Options->Complete && Wanted == Content::LtoIr)
      NeverLto.add(H.Id,
                   fetchesNothing(W, Here, "without -dlto", "add -dlto")
                       .note(H.CompiledAt.At, "the program is compiled here"));
    if (Lto && WantsCode)
      submit(fetchesNothing(W, Here, "with -dlto", "fetch the LTO IR instead")
                 .note(Lto->MadeAt, Written));
    else if (Virtual && Wanted == Content::Cubin &&
             !findOption(Options, OptionKind::RealArch))
      submit(fetchesNothing(W, Here, "for a virtual architecture",
                            "compile for sm_XX or fetch the PTX")
                 .note(Virtual->MadeAt, Written));
  }

  DraftsByStatus Unchecked;
  DraftsByStatus IfLoaded;
  Suspects<Symbol> NeverCompiled;
  Suspects<Symbol> NeverLto;
  Suspects<const ir::Op *> AlwaysOptix;
  /// Statuses that were tested, and found to be failures, before a fetch.
  llvm::DenseSet<Symbol> KnownToFail;
  llvm::DenseSet<Symbol> LoadedAfterFailure;
  /// The status and the handle of each query for the size of code.
  std::vector<std::pair<Symbol, Symbol>> Queries;
};

} // namespace

std::unique_ptr<Check> makeMissingOutput(const Setup &Given) {
  return makeCheck<MissingOutput>(Given);
}

} // namespace cujit::checks
