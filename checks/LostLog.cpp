// A compile fails, and its log is never read.
#include "checks/Check.h"

namespace cujit::checks {

/// Whether the failure can be an error in the source, which is what logs
/// explain.
static bool mayBeSourceError(const Handle &H, const State &S) {
  if (!S.failed(H.CompileStatus) ||
      (S.isObscured(H.CompileStatus) && !H.CreatedAt))
    return false;
  for (const api::Constant &Code : api::constants())
    if (Code.Lib == H.Lib && Code.Name.contains("_ERROR_COMPILATION"))
      return S.Known.allows(Fact::equal(Term::of(H.CompileStatus), Code.Value));
  return true;
}

static bool fetchesLog(const ir::Function &Fn) {
  bool Found = false;
  Fn.forEachOp([&](const ir::Op &O) {
    Found |= O.Api && O.Api->Fetches && O.Api->Fetches->isLog();
  });
  return Found;
}

namespace {

class LostLog : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, const State &S) override {
    const Handle *H = handleOf(Call, S);
    if (H && (H->Escaped || (Call.Fn->Fetches && Call.Fn->Fetches->isLog())) &&
        !S.succeeded(H->CompileStatus))
      Explained.insert(H->CompiledAt.At);
    WantsCode |= Call.Fn->Does == api::Action::Retrieve ||
                 Call.Fn->Does == api::Action::GetName;
    // A helper that both makes and destroys the program is judged by itself.
    const bool IsHelpers =
        H && Call.At.In->Caller && H->CreatedAt.In == Call.At.In;
    if (H && Call.Fn->Does == api::Action::Destroy && !IsHelpers)
      suspect(*H, S, &Call.At.At->Where, "the program is destroyed here");
    if (Call.Fn->Does == api::Action::LoadImage &&
        Call.Fn->Lib == api::Library::Driver)
      checkLoad(Call, S);
  }

  void onJitOptions(const ApiCall &Call, llvm::ArrayRef<JitOption> Options,
                    const State &) override {
    if (llvm::any_of(Options, [](const JitOption &Each) {
          return Each.Key == api::JitErrorLog;
        }))
      Explained.insert(Call.At.At);
  }

  void onExit(const Exit &E, const State &S) override {
    AnswersYesOrNo |= llvm::any_of(E.Returned, [&](const Value &V) {
      return V.isNumber() && Range{-1, 1}.contains(S.Known.bounds(V.Amount));
    });
    for (const Handle &H : S.Handles) {
      if (H.Escaped && !S.succeeded(H.CompileStatus))
        Explained.insert(H.CompiledAt.At);

      Complains |= E.How != Exit::Return && !S.Unsure && !S.OtherFailure &&
                   S.failed(H.CompileStatus);
      if (E.How == Exit::Halt)
        suspect(H, S, E.Where, "the process ends here");
      else if (H.CreatedAt && !E.keeps(H.Id))
        suspect(H, S, E.Where,
                "the function is left here, and the program with it");
    }
  }

  /// Code that reads the log on some failing path has chosen when to show it.
  void onEnd(bool Complete) override {
    for (Draft &Found : Suspects) {
      // A function that only answers whether something compiles is a probe.
      Found.StrictOnly |= !WantsCode && !Complains && AnswersYesOrNo &&
                          root().Purpose != ir::Function::Main;
      if (Complete && !Explained.contains(Found.At.At))
        submit(std::move(Found));
    }
  }

private:
  void suspect(const Handle &H, const State &S, const ir::Span *Where,
               llvm::StringRef How) {
    // A caller that asks its helper for no log has made that choice.
    if (H.CompiledAt && H.CompiledAt.In->Caller &&
        H.CreatedAt.In == H.CompiledAt.In && fetchesLog(*H.CompiledAt.In->Fn))
      return;
    if (!H.CompiledAt || H.DestroyedAt || H.Escaped || H.LogWasAskedFor ||
        H.Lib == api::Library::Driver || followsObject() || S.Unsure ||
        !mayBeSourceError(H, S))
      return;
    Draft Found = draft(
        H.CompiledAt, S, Severity::Warning,
        "when " + H.Compiler->Name +
            " fails its log is never read, so the user gets no word of the "
            "cause; fetch the log before giving up");

    Suspects.push_back(std::move(Found.note(Where, How)));
  }

  void checkLoad(const ApiCall &Call, const State &S) {
    const Object *Image = S.objectOf(Call.argument(api::Role::Image)->Held);
    const Argument *Keys = Call.argument(api::Role::JitKeys);
    const bool MayAskForLog =
        Keys && !Keys->Held.isNull() &&
        (!S.find(Keys->Held.Target) || S.find(Keys->Held.Target)->Open);
    if (MayAskForLog ||
        (Image && (Image->Lender || (Image->Holds && Image->Holds->Binary))))
      return;
    Draft Found = draft(Call.At, S, Severity::Warning,
                        "if the driver rejects this image, its reason is lost; "
                        "pass CU_JIT_ERROR_LOG_BUFFER to cuModuleLoadDataEx");
    Found.StrictOnly = Found.Latent = true;
    Suspects.push_back(std::move(Found));
  }

  bool WantsCode = false;
  bool Complains = false;
  bool AnswersYesOrNo = false;
  std::vector<Draft> Suspects;
  llvm::DenseSet<const ir::Op *> Explained;
};

} // namespace

std::unique_ptr<Check> makeLostLog(const Context &Given) {
  return std::make_unique<LostLog>(Given);
}

} // namespace cujit::checks
