// Code is fetched that the compile did not produce.
#include "checks/Check.h"
#include "lib/analysis/CompileOptions.h"

namespace cujit::checks {

namespace {

class MissingOutput : public Check {
public:
  using Check::Check;

  void onWrite(const Write &W, const State &S) override {
    const Handle *H = handleOf(*W.Call, S);
    if (!W.Output || W.Output->isLog() || !H || !H->CompiledAt || H->Escaped ||
        followsObject() || S.Unsure)
      return;
    // A test of the size, or of its query where that can fail, finds out in
    // time.
    const bool SizeTested =
        W.Output->EmptySize
            ? !S.Known.allows(Fact::equal(W.Size, *W.Output->EmptySize))
            : H->Lib == api::Library::NvPtxCompiler &&
                  QueryWasChecked.contains(H->Id);
    if (SizeTested || S.isObscured(W.Size.asSymbol()))
      return;
    if (!S.succeeded(H->CompileStatus) && !S.isObscured(H->CompileStatus))
      return checkStatus(W, S, *H);

    const OptionList *Options = H->Options.get();
    if (H->Lib != api::Library::Nvrtc || !Options)
      return;
    const Option *Lto = findOption(Options, OptionKind::LinkTimeOptimise);
    const Option *Virtual = findOption(Options, OptionKind::VirtualArch);
    if (Lto && (W.Output->Holds == api::Content::Ptx ||
                W.Output->Holds == api::Content::Cubin))
      report(W, S, Lto->MadeAt,
             "a compile with -dlto produces no " + W.Output->Noun +
                 ", so this fetches nothing; fetch the LTO IR instead");
    else if (Virtual && W.Output->Holds == api::Content::Cubin &&
             !findOption(Options, OptionKind::RealArch))
      report(W, S, Virtual->MadeAt,
             "a compile for a virtual architecture produces no CUBIN, so this "
             "fetches nothing; compile for sm_XX or fetch the PTX");
  }

  void onCall(const ApiCall &Call, const State &) override {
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

  /// A status that is handed back leaves the decision to the caller.
  void onExit(const Exit &E, const State &S) override {
    llvm::erase_if(Unchecked, [&](const auto &Each) {
      return llvm::any_of(E.Surviving, [&](const Value &V) {
        return V.isNumber() && llvm::is_contained(S.sourcesOf(V), Each.first);
      });
    });
  }

  void onEnd(bool) override {
    for (auto &[Status, Found] : Unchecked)
      submit(std::move(Found));
  }

private:
  void checkStatus(const Write &W, const State &S, const Handle &H) {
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
    Unchecked.emplace_back(H.CompileStatus, std::move(Found));
  }

  void report(const Write &W, const State &S, const ir::Op *Cause,
              const llvm::Twine &Message) const {
    submit(std::move(draft(W.Call->At, S, Severity::Warning, Message)
                         .note(Cause, "the option is written here")));
  }

  std::vector<std::pair<Symbol, Draft>> Unchecked;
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
