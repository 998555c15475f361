// A compile fails, and its log is never read.
#include "checks/Check.h"
#include "llvm/ADT/MapVector.h"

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

/// Whether the function gives its image out itself, as the linkers of the
/// driver and hiprtc do. They keep no log to fetch.
static bool lendsImage(const api::Function &Compiler) {
  return Compiler.position(api::Role::BorrowedOut).has_value();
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
        Call.argument(api::Role::Image))
      checkLoad(Call, S);
    if (Call.Fn->Does == api::Action::Compile &&
        Call.Binding == ir::Convention::MaybeChecked)
      Heeded.insert(Call.Status);
    if (H && Call.Fn->Does != api::Action::Destroy)
      for (const Value &Kept : H->Retained)
        if (DriverLog *Log = driverLog(Kept.Target))
          Log->Fillers.emplace_back(Call.Status, Call.At);
  }

  void onJitOptions(const ApiCall &Call, llvm::ArrayRef<JitOption> Options,
                    const State &S) override {
    for (const auto &[Key, Buffer] : Options) {
      if (Key != api::JitErrorLog)
        continue;
      Explained.insert(Call.At.At);
      const Object *Storage = S.find(Buffer.Held.Target);
      if (!Storage || Storage->External || Storage->Static ||
          isPython(Call.At) || followsObject() ||
          Call.Fn->Lib == api::Library::HipRuntime)
        continue;
      DriverLog &Log = DriverLogs[Buffer.Held.Target];
      Log.GivenAt = Buffer.Where;
      if (Call.Fn->Does != api::Action::Create)
        Log.Fillers.emplace_back(Call.Status, Call.At);
    }
  }

  void onUse(const Use &U, const State &S) override {
    if (!U.By && !DriverLogs.empty())
      S.forEachReachable(U.Subject, [&](const Value &V) { mayRead(V); });
  }

  void onBranch(const State &, const State &After) override {
    for (const Handle &H : After.Handles)
      if (H.CompiledAt && !isUndecided(H, After))
        Heeded.insert(H.CompileStatus);
    for (auto &[Buffer, Log] : DriverLogs)
      for (const auto &[Status, At] : Log.Fillers)
        if (!Log.Lost && !After.Unsure && After.failed(Status))
          Log.Lost = std::move(
              draft(
                  At, After, Severity::Warning,
                  "when this call fails the driver fills the error log, which "
                  "is never read, so the user gets no word of the cause; "
                  "show the log before giving up")
                  .note(Log.GivenAt, "the log's buffer is given here"));
  }

  void onExit(const Exit &E, const State &S) override {
    for (const Value &V : E.Surviving) {
      mayRead(V);
      if (V.isNumber())
        for (const Symbol Source : S.sourcesOf(V))
          Heeded.insert(Source);
    }
    Heeded.insert(S.Obscured.begin(), S.Obscured.end());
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
    for (auto &[Status, Found] : Dropped)
      if (!Heeded.contains(Status)) {
        Found.StrictOnly = !WantsCode;
        Suspects.push_back(std::move(Found));
      }
    for (auto &[Buffer, Log] : DriverLogs)
      if (Complete && Log.Lost && !Log.MayBeRead)
        submit(std::move(*Log.Lost));
    for (Draft &Found : Suspects) {
      // A function that only answers whether something compiles is a probe.
      Found.StrictOnly |= !WantsCode && !Complains && AnswersYesOrNo &&
                          root().Purpose != ir::Function::Main;
      if (Complete && !Explained.contains(Found.At.At))
        submit(std::move(Found));
    }
  }

private:
  /// A local buffer that is given as CU_JIT_ERROR_LOG_BUFFER.
  struct DriverLog {
    const ir::Span *GivenAt = nullptr;
    /// The calls that write to it, with their statuses.
    std::vector<std::pair<Symbol, Place>> Fillers;
    std::optional<Draft> Lost;
    bool MayBeRead = false;
  };

  DriverLog *driverLog(ObjectId Buffer) {
    auto *Found = DriverLogs.find(Buffer);
    return Found == DriverLogs.end() ? nullptr : &Found->second;
  }

  void mayRead(const Value &V) {
    if (DriverLog *Log = driverLog(V.Target))
      Log->MayBeRead = true;
  }

  static bool isUndecided(const Handle &H, const State &S) {
    return !S.failed(H.CompileStatus) && !S.succeeded(H.CompileStatus) &&
           !S.isObscured(H.CompileStatus);
  }

  void suspect(const Handle &H, const State &S, const ir::Span *Where,
               llvm::StringRef How) {
    // A caller that asks its helper for no log has made that choice.
    if (H.CompiledAt && H.CompiledAt.In->Caller &&
        H.CreatedAt.In == H.CompiledAt.In && fetchesLog(*H.CompiledAt.In->Fn))
      return;
    if (!H.CompiledAt || H.DestroyedAt || H.Escaped || H.LogWasAskedFor ||
        lendsImage(*H.Compiler) || followsObject() || S.Unsure)
      return;
    if (isUndecided(H, S))
      Dropped.emplace_back(
          H.CompileStatus,
          std::move(
              draft(H.CompiledAt, S, Severity::Warning,
                    "the status of " + H.Compiler->Name +
                        " is dropped and its log is never read, so the user "
                        "gets no "
                        "word of a failure; test the status and fetch the log")
                  .note(Where, How)));
    if (!mayBeSourceError(H, S))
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
    const bool MayAskForLog = Keys && !Keys->Held.isNull() &&
                              (!S.find(Keys->Held.Target) ||
                               S.find(Keys->Held.Target)->HasUnlistedItems);
    if (MayAskForLog ||
        (Image && (Image->Lender || (Image->Holds && Image->Holds->Binary))))
      return;
    Draft Found = draft(
        Call.At, S, Severity::Warning,
        "if the driver rejects this image, its reason is lost; "
        "pass " +
            llvm::Twine(Call.Fn->Lib == api::Library::Driver
                            ? "CU_JIT_ERROR_LOG_BUFFER to cuModuleLoadDataEx"
                            : "cudaJitErrorLogBuffer"));
    Found.StrictOnly = Found.Latent = true;
    Suspects.push_back(std::move(Found));
  }

  bool WantsCode = false;
  bool Complains = false;
  bool AnswersYesOrNo = false;
  std::vector<Draft> Suspects;
  /// Compiles whose status is untested on some path.
  std::vector<std::pair<Symbol, Draft>> Dropped;
  /// Statuses that some path tests or hands on.
  llvm::DenseSet<Symbol> Heeded;
  llvm::MapVector<ObjectId, DriverLog> DriverLogs;
  llvm::DenseSet<const ir::Op *> Explained;
};

} // namespace

std::unique_ptr<Check> makeLostLog(const Context &Given) {
  return std::make_unique<LostLog>(Given);
}

} // namespace cujit::checks
