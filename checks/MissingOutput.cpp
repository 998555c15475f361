// Code is fetched that the compile did not produce.
#include "checks/Check.h"
#include "lib/analysis/CompileOptions.h"
#include "lib/api/Hints.h"

namespace cujit::checks {

namespace {

class MissingOutput : public Check {
public:
  using Check::Check;

  void onWrite(const Write &W, const State &S) override {
    const Handle *H = handleOf(*W.Call, S);
    if (!W.Output || W.Output->isLog() || !H || H->Escaped || followsObject() ||
        S.Unsure)
      return;
    // A test of the size, or of its query where that can fail, finds out in
    // time.
    const bool SizeTested =
        W.Output->EmptySize
            ? !S.Known.allows(Fact::equal(W.Size, *W.Output->EmptySize))
            : H->Lib == api::Library::NvPtxCompiler &&
                  QueryWasChecked.contains(H->Id);
    const bool SizeIsOutOfView = S.isObscured(W.Size.asSymbol());
    if (SizeTested || (SizeIsOutOfView && !S.failed(H->CompileStatus)))
      return;
    if (!H->CompiledAt)
      return checkUncompiled(W, S, *H);
    if (!S.succeeded(H->CompileStatus) && !S.isObscured(H->CompileStatus))
      return checkStatus(W, S, *H, SizeIsOutOfView);
    if (SizeIsOutOfView)
      return;

    const OptionList *Options = H->Options.get();
    if (H->Lib != api::Library::Nvrtc || !Options)
      return;
    const Option *Lto = findOption(Options, OptionKind::LinkTimeOptimise);
    const Option *Virtual = findOption(Options, OptionKind::VirtualArch);
    const Option *Optix = findOption(Options, OptionKind::OptixIr);
    const bool WantsCode = W.Output->Holds == api::Content::Ptx ||
                           W.Output->Holds == api::Content::Cubin;
    if (Optix && !Lto && WantsCode)
      IfAlwaysOptix.emplace_back(
          H->CompiledAt.At,
          std::move(
              draft(W.Call->At, S, Severity::Warning,
                    "a compile with --optix-ir produces no " + W.Output->Noun +
                        ", so this fetches nothing; fetch the OptiX IR instead")
                  .note(Optix->MadeAt, "the option is written here")));
    if (!Lto && Options->Complete && W.Output->Holds == api::Content::LtoIr)
      IfNeverLto.emplace_back(
          H->Id,
          std::move(
              draft(W.Call->At, S, Severity::Warning,
                    "a compile without -dlto produces no " + W.Output->Noun +
                        ", so this fetches nothing; add -dlto")
                  .note(H->CompiledAt.At, "the program is compiled here")));
    if (Lto && WantsCode)
      report(W, S, Lto->MadeAt,
             "a compile with -dlto produces no " + W.Output->Noun +
                 ", so this fetches nothing; fetch the LTO IR instead");
    else if (Virtual && W.Output->Holds == api::Content::Cubin &&
             !findOption(Options, OptionKind::RealArch))
      report(W, S, Virtual->MadeAt,
             "a compile for a virtual architecture produces no CUBIN, so this "
             "fetches nothing; compile for sm_XX or fetch the PTX");
  }

  void onCall(const ApiCall &Call, const State &S) override {
    if (Call.Fn->Does == api::Action::Compile)
      recordCompile(Call);
    if (const Argument *Image = Call.argument(api::Role::Image))
      if (const Object *Code = S.objectOf(Image->Held); Code && Code->Holds)
        if (const Symbol Status = S.info(Code->Holds->Size).Generation;
            KnownToFail.contains(Status) && !S.succeeded(Status) &&
            !S.isObscured(Status) && !S.Unsure)
          LoadedAfterFailure.insert(Status);
    if (Call.Fn->Does == api::Action::QuerySize && !Call.Fn->Fetches->isLog())
      Queries.emplace_back(Call.Status, Call.HandleValue.asSymbol());
  }

  void onBranch(const State &, const State &After) override {
    // A status that is tested after the fetch still stops the empty code.
    llvm::erase_if(Unchecked, [&](const auto &Each) {
      return !KnownToFail.contains(Each.first) &&
             (After.failed(Each.first) || After.isObscured(Each.first));
    });
    for (const auto &[Status, Id] : Queries)
      if (After.succeeded(Status))
        QueryWasChecked.insert(Id);
  }

  /// A status that is handed back leaves the decision to the caller, unless
  /// the empty code has been loaded by then.
  void onExit(const Exit &E, const State &S) override {
    for (const Handle &H : S.Handles)
      if (H.Escaped)
        MayBeCompiled.insert(H.Id);
    llvm::erase_if(Unchecked, [&](const auto &Each) {
      return !LoadedAfterFailure.contains(Each.first) &&
             llvm::any_of(E.Surviving, [&](const Value &V) {
               return V.isNumber() &&
                      llvm::is_contained(S.sourcesOf(V), Each.first);
             });
    });
  }

  void onEnd(bool Complete) override {
    for (auto &[Status, Found] : Unchecked)
      submit(std::move(Found));
    for (auto &[Status, Found] : IfLoaded)
      if (LoadedAfterFailure.contains(Status))
        submit(std::move(Found));
    // These rest on what no path does, as a path may have lost the link between
    // the test that chose the options and the one that chose the output.
    if (!Complete)
      return;
    for (auto &[Id, Found] : IfNeverCompiled)
      if (!MayBeCompiled.contains(Id))
        submit(std::move(Found));
    for (auto &[Id, Found] : IfNeverLto)
      if (!MayHaveLto.contains(Id))
        submit(std::move(Found));
    for (auto &[Compile, Found] : IfAlwaysOptix)
      if (!MayLackOptix.contains(Compile))
        submit(std::move(Found));
  }

private:
  void recordCompile(const ApiCall &Call) {
    const OptionList *Options = Call.Options.get();
    MayBeCompiled.insert(Call.HandleValue.asSymbol());
    if (!Options || !Options->Complete ||
        findOption(Options, OptionKind::LinkTimeOptimise))
      MayHaveLto.insert(Call.HandleValue.asSymbol());
    if (!findOption(Options, OptionKind::OptixIr))
      MayLackOptix.insert(Call.At.At);
  }

  void checkUncompiled(const Write &W, const State &S, const Handle &H) {
    // Code out of view can compile a global or a member without being given it.
    const ObjectId Via = W.Call->HandleValue.Via;
    const Object *Variable = S.find(Via);
    if (!H.CreatedAt || H.Lib == api::Library::NvFatbin || !Variable ||
        Variable->External || Variable->Static ||
        S.world().identity(Via).Parent ||
        api::hints(api::Hint::Test, root().Name))
      return;
    Draft Found = draft(W.Call->At, S, Severity::Warning,
                        "the " + W.Output->Noun +
                            " is fetched though nothing has been compiled, so "
                            "there is none; compile first");
    Found.note(H.CreatedAt.At, "the handle is created here");
    IfNeverCompiled.emplace_back(H.Id, std::move(Found));
  }

  void checkStatus(const Write &W, const State &S, const Handle &H,
                   bool SizeIsOutOfView) {
    const bool Failed = S.failed(H.CompileStatus);
    Draft Found =
        draft(W.Call->At, S, Severity::Warning,
              "the " + W.Output->Noun + " is fetched " +
                  (Failed ? "after the compile failed"
                          : "though the compile's status was not checked") +
                  ", so a failure goes on with empty code; stop when the "
                  "compile fails");
    Found.note(H.CompiledAt.At,
               Failed ? "this compile fails" : "this status is dropped");
    if (Failed)
      KnownToFail.insert(H.CompileStatus);
    (SizeIsOutOfView ? IfLoaded : Unchecked)
        .emplace_back(H.CompileStatus, std::move(Found));
  }

  void report(const Write &W, const State &S, const ir::Op *Cause,
              const llvm::Twine &Message) const {
    submit(std::move(draft(W.Call->At, S, Severity::Warning, Message)
                         .note(Cause, "the option is written here")));
  }

  std::vector<std::pair<Symbol, Draft>> Unchecked;
  std::vector<std::pair<Symbol, Draft>> IfLoaded;
  std::vector<std::pair<Symbol, Draft>> IfNeverCompiled;
  std::vector<std::pair<Symbol, Draft>> IfNeverLto;
  std::vector<std::pair<const ir::Op *, Draft>> IfAlwaysOptix;
  llvm::DenseSet<Symbol> LoadedAfterFailure;
  llvm::DenseSet<Symbol> MayBeCompiled;
  llvm::DenseSet<Symbol> MayHaveLto;
  llvm::DenseSet<const ir::Op *> MayLackOptix;
  std::vector<std::pair<Symbol, Symbol>> Queries;
  llvm::DenseSet<Symbol> QueryWasChecked;
  /// Statuses that were tested, and found to be failures, before a fetch.
  llvm::DenseSet<Symbol> KnownToFail;
};

} // namespace

std::unique_ptr<Check> makeMissingOutput(const Context &Given) {
  return std::make_unique<MissingOutput>(Given);
}

} // namespace cujit::checks
