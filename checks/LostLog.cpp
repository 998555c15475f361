// A compile fails, and its log is never read.
#include "checks/Check.h"

namespace cujit::checks {

/// The compiles, by status, whose log or its size has been asked for.
static constexpr PathSet LogAskedFor("log-asked-for");

static bool fetchesLog(const api::Function *Fn) {
  return Fn && Fn->Fetches && Fn->Fetches->isLog();
}

/// A caller that asks its helper for no log has made that choice.
static bool isHelpersChoice(const Handle &H) {
  bool CanFetch = false;
  if (H.CompiledAt.In->Caller && H.CreatedAt.In == H.CompiledAt.In)
    H.CompiledAt.In->Fn->forEachOp(
        [&](const ir::Op &O) { CanFetch |= fetchesLog(O.Api); });
  return CanFetch;
}

static bool hasUnreadLog(const Handle &H, PathView Here) {
  // The linkers that lend their image keep no log to fetch.
  return H.CompiledAt && !H.DestroyedAt && !H.Escaped &&
         !H.Compiler->position(api::Role::BorrowedOut) &&
         !LogAskedFor.contains(Here, H.CompileStatus) && !isHelpersChoice(H);
}

static Draft aboutLoad(const ApiCall &Call, PathView Here) {
  return warning(Call.At, Here,
                 "if the driver rejects this image, its reason is lost; pass " +
                     llvm::Twine(
                         Call.Fn->Lib == api::Library::Driver
                             ? "CU_JIT_ERROR_LOG_BUFFER to cuModuleLoadDataEx"
                             : "cudaJitErrorLogBuffer"))
      .strictIf(true)
      .latentIf(true);
}

namespace {

class LostLog : public Check {
public:
  using Check::Check;

  void onCall(const ApiCall &Call, PathView Here) override {
    const api::Action Does = Call.Fn->Does;
    WantsCode |= Does == api::Action::Retrieve || Does == api::Action::GetName;
    if (const Argument *Image = Call.argument(api::Role::Image);
        Image && Does == api::Action::LoadImage &&
        !mayHaveUnseenKeys(Call, Here) && !isLinkedImage(Image->Held, Here))
      Unexplained.add(Call.At.At, aboutLoad(Call, Here));
    if (Does == api::Action::Compile &&
        Call.Binding == ir::Convention::MaybeChecked)
      Dropped.clear(Call.Status);

    const Handle *H = handleOf(Call, Here);
    if (!H)
      return;
    if (fetchesLog(Call.Fn))
      LogAskedFor.insert(Here, H->CompileStatus);
    // Code that reads the log on some failing path has chosen when to show it.
    if ((H->Escaped || fetchesLog(Call.Fn)) &&
        !compileOutcome(H, Here).Succeeded)
      Unexplained.clear(H->CompiledAt.At);
    // A helper that both makes and destroys the program is judged by itself.
    if (Does != api::Action::Destroy)
      for (const Value &Kept : H->Retained)
        noteFiller(Kept.Target, Call);
    else if (!Call.At.In->Caller || H->CreatedAt.In != Call.At.In)
      suspect(*H, Here, &Call.At.At->Where, "the program is destroyed here");
  }

  void onJitOptions(const ApiCall &Call, llvm::ArrayRef<JitOption> Options,
                    PathView Here) override {
    const Argument *Log = valueOf(api::JitErrorLog, Options);
    if (!Log)
      return;
    Unexplained.clear(Call.At.At);
    const ObjectId Buffer = localBuffer(Log->Held, Call.At, Here);
    if (!Buffer || Call.Fn->Lib == api::Library::HipRuntime)
      return;
    DriverLogs[Buffer] = Log->Where;
    if (Call.Fn->Does != api::Action::Create)
      noteFiller(Buffer, Call);
  }

  void onUse(const Use &U, PathView Here) override {
    if (!U.By && !DriverLogs.empty())
      for (const ObjectId Read : objectsWithin(U.Subject, Here))
        Unread.clear(Read);
  }

  void onBranch(PathView Before, PathView After) override {
    for (const Handle &H : After.handles())
      if (!compileOutcome(&H, After).isUntested())
        Dropped.clear(H.CompileStatus);
    for (const auto &[Buffer, Status, At] : Fillers)
      if (After.outcomeOf(Status).Failed && !Before.outcomeOf(Status).Failed)
        Unread.add(
            Buffer,
            warning(At, After,
                    "when this call fails the driver fills the error "
                    "log, which is never read, so the user gets no word "
                    "of the cause; show the log before giving up")
                .note(DriverLogs[Buffer], "the log's buffer is given here"));
  }

  void onExit(const Exit &E, PathView Here) override {
    for (const Value &V : E.Surviving) {
      Unread.clear(V.Target);
      for (const Symbol HandedOn : sourcesOfNumber(Here, V))
        Dropped.clear(HandedOn);
    }
    for (const Value &V : E.Returned)
      AnswersYesOrNo |= isYesOrNo(Here, V);
    for (const Handle &H : Here.handles()) {
      const Outcome Compile = compileOutcome(&H, Here);
      if (Compile.OutOfView)
        Dropped.clear(H.CompileStatus);
      if (H.Escaped && !Compile.Succeeded)
        Unexplained.clear(H.CompiledAt.At);
      Complains |= E.How != Exit::Return && Here.isOrdinary() && Compile.Failed;
      if (E.How == Exit::Halt)
        suspect(H, Here, E.Where, "the process ends here");
      else if (H.CreatedAt && !E.keeps(H.Id))
        suspect(H, Here, E.Where,
                "the function is left here, and the program with it");
    }
  }

  void onEnd(bool Complete) override {
    if (!Complete)
      return;
    for (Draft &Found : Dropped.remaining())
      Unexplained.add(Found.At.At, Found.strictIf(!WantsCode));
    for (const Draft &Found : Unread.remaining())
      submit(Found);
    // A function that only answers whether something compiles is a probe.
    for (Draft &Found : Unexplained.remaining())
      submit(Found.strictIf(!WantsCode && !Complains && AnswersYesOrNo &&
                            !isInMain()));
  }

private:
  void noteFiller(ObjectId Buffer, const ApiCall &Call) {
    if (DriverLogs.contains(Buffer))
      Fillers.emplace_back(Buffer, Call.Status, Call.At);
  }

  void suspect(const Handle &H, PathView Here, const ir::Span *Where,
               llvm::StringRef How) {
    if (!hasUnreadLog(H, Here))
      return;
    if (compileOutcome(&H, Here).isUntested())
      Dropped.add(H.CompileStatus,
                  warning(H.CompiledAt, Here,
                          "the status of " + H.Compiler->Name +
                              " is dropped and its log is never read, so the "
                              "user gets no word of a failure; test the status "
                              "and fetch the log")
                      .note(Where, How));
    else if (mayBeSourceError(H, Here))
      Unexplained.add(H.CompiledAt.At,
                      warning(H.CompiledAt, Here,
                              "when " + H.Compiler->Name +
                                  " fails its log is never read, so the user "
                                  "gets no word of the cause; fetch the log "
                                  "before giving up")
                          .note(Where, How));
  }

  bool WantsCode = false;
  bool Complains = false;
  bool AnswersYesOrNo = false;
  Suspects<const ir::Op *> Unexplained; ///< By the call that fails.
  Suspects<Symbol> Dropped;             ///< By its status.
  Suspects<ObjectId> Unread;            ///< By the driver's log buffer.
  /// Where each local buffer is given as the driver's error log.
  llvm::DenseMap<ObjectId, const ir::Span *> DriverLogs;
  /// The calls that write to those, with their statuses.
  std::vector<std::tuple<ObjectId, Symbol, Place>> Fillers;
};

} // namespace

std::unique_ptr<Check> makeLostLog(const Setup &Given) {
  return makeCheck<LostLog>(Given);
}

} // namespace cujit::checks
