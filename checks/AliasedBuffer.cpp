// The write lands in storage that something else also sees.
#include "checks/Check.h"
#include "lib/analysis/CompileOptions.h"

namespace cujit::checks {

/// Whether the output can have size 1, which is the size of empty text.
static bool mayBeOneByte(const Write &W, const State &S) {
  const Handle *H = handleOf(*W.Call, S);
  if (!W.Output || W.Output->EmptySize != 1 ||
      S.isObscured(W.Size.asSymbol()) || (H && S.isObscured(H->CompileStatus)))
    return false;
  if (W.Output->isLog())
    return !H || !S.failed(H->CompileStatus);
  return H && H->CompiledAt && W.Output->Holds == api::Content::Ptx &&
         (!S.succeeded(H->CompileStatus) ||
          findOption(H->Options.get(), OptionKind::LinkTimeOptimise) ||
          findOption(H->Options.get(), OptionKind::OptixIr));
}

namespace {

class AliasedBuffer : public Check {
public:
  using Check::Check;

  void onWrite(const Write &W, const State &S) override {
    const Object *Buffer = S.objectOf(W.Destination.Held);
    if (!Buffer)
      return;
    if (W.Output)
      Retrievals.insert_or_assign(W.Call->At.At, *W.Call);
    if (Buffer->Kind == ir::Storage::Bytes &&
        Buffer->Shares != Sharing::Unshared)
      return checkSharedBytes(W, S, *Buffer);
    const std::string Name = nameOf(S, W.Destination.Held);
    if (Buffer->Shares == Sharing::CopyOnWrite) {
      Draft Found =
          draft(W.Call->At, S, Severity::Error,
                Name + " shares its characters with the string it was copied "
                       "from under libstdc++'s old ABI, "
                       "so this call overwrites both; write through &s[0]");
      Found.note(Buffer->MadeAt, "the copy is made here");
      if (W.Destination.Held.ConstView)
        Found.repair(fix::WritableString{W.Destination.Held.ConstView->Where});
      return condemn(std::move(Found), *W.Call);
    }
    if (Buffer->Static && !Buffer->PerThread && !S.HoldsLock && W.Output &&
        mayRunInThreads()) {
      Draft Found =
          draft(W.Call->At, S, Severity::Warning,
                Name + " is shared by all calls and written without a lock, so "
                       "concurrent compiles "
                       "overwrite each other's output; use a local buffer");
      Found.note(Buffer->MadeAt, Name + " is defined here");
      Found.Latent = true;
      condemn(std::move(Found), *W.Call);
    }
  }

  void onJitOptions(const ApiCall &Call, llvm::ArrayRef<JitOption> Options,
                    const State &S) override {
    auto Find = [&](int64_t Key) {
      return llvm::find_if(Options,
                           [&](const JitOption &O) { return O.Key == Key; });
    };
    const JitOption *Info = Find(api::JitInfoLog);
    const JitOption *Error = Find(api::JitErrorLog);
    if (Info == Options.end() || Error == Options.end() ||
        Info->Given.Held.isNull() || !(Info->Given.Held == Error->Given.Held))
      return;
    Draft Found = draft(Call.At, S, Severity::Warning,
                        "one buffer receives both the info log and the error "
                        "log, so one overwrites the other; give each its own");
    Found.note(Info->Given.Where, "it is given for the info log here")
        .note(Error->Given.Where, "and for the error log here");
    submit(std::move(Found));
  }

  void onUse(const Use &U, const State &S) override {
    checkStale(U.Subject, U.Where, U.How == Use::Image, S);
  }

  void onExit(const Exit &E, const State &S) override {
    for (const Value &V : E.Returned) {
      checkStale(V, E.Where, false, S);
      const Object *Buffer = S.find(V.Target);
      const bool ByReference =
          Buffer && (V.Raw || (ir::isPythonLike(root().Owner->Lang) &&
                               !Buffer->isImmutableText()));
      if (!ByReference || !Buffer->Static || !Buffer->Holds)
        continue;
      Draft Found = draft(Buffer->Holds->FetchedAt, S, Severity::Warning,
                          nameOf(S, V) +
                              " is static and is returned, so the next call "
                              "overwrites what the last "
                              "caller still holds; return a buffer of its own");
      Found.note(Buffer->MadeAt, "it is defined here")
          .note(E.Where, "it is returned here");
      condemn(std::move(Found), Retrievals.at(Buffer->Holds->FetchedAt.At));
    }
  }

private:
  bool mayRunInThreads() const {
    return !followsObject() &&
           (root().Owner->UsesThreads ||
            (root().Purpose != ir::Function::Main && !root().IsLocal));
  }

  void condemn(Draft Found, const ApiCall &Retrieval) const {
    Found.Condemns = &Retrieval;
    submit(std::move(Found));
  }

  void checkSharedBytes(const Write &W, const State &S,
                        const Object &Buffer) const {
    const std::string Name = nameOf(S, W.Destination.Held, "the destination");
    const bool Folded = Buffer.Shares == Sharing::Constant;
    if (!Folded && !(mayBeOneByte(W, S) && Buffer.Length &&
                     Buffer.Length->coefficient(W.Size.asSymbol()) &&
                     S.Known.allows({Fact::equal(W.Size, 1),
                                     Fact::equal(*Buffer.Length, 1)})))
      return;
    Draft Found = Folded ? draft(W.Call->At, S, Severity::Error,
                                 Name + " is a constant that Python shares "
                                        "between calls and functions, "
                                        "and this call overwrites it for all "
                                        "of them; use bytearray(size)")
                         : draft(W.Call->At, S, Severity::Error,
                                 (W.Output->isLog() ? "an empty log makes "
                                                    : "empty PTX makes ") +
                                     Name +
                                     " Python's shared one-byte object, and "
                                     "this call overwrites it for the whole "
                                     "process; use bytearray(size)");
    const Handle *H = handleOf(*W.Call, S);
    if (!Folded && H)
      Found.note(
          H->queryFor(W.Output),
          W.Output->isLog()
              ? "the size is 1 when the compile printed nothing"
              : "the size is 1 after a failed compile or one with -dlto");
    Found.note(Buffer.MadeAt, Name + " is made here");
    // A terminator written over a zero byte changes no value.
    Found.StrictOnly = !Folded && Buffer.Zeroed;
    Found.Latent = !Folded && !(H && H->CompiledAt);
    Found.repair(writableBytes(W, S));
    condemn(std::move(Found), *W.Call);
  }

  /// A variable that stood for one output is read after another took its place.
  void checkStale(const Value &V, const ir::Span *Where, bool AsImage,
                  const State &S) const {
    const Object *Buffer = S.find(V.Target);
    if (!Buffer || !Buffer->Holds || !Buffer->Holds->Overwrote ||
        followsObject())
      return;
    const HeldOutput &Now = *Buffer->Holds;
    const bool WantsOld =
        V.Expects == Now.Overwrote || (AsImage && Now.Output->isLog());
    if (!WantsOld || Now.Overwrote == Now.FetchedAt.At)
      return;
    const llvm::StringRef Earlier =
        Retrievals.at(Now.Overwrote).Fn->Fetches->Noun;
    Draft Found =
        draft(Now.FetchedAt, S, Severity::Error,
              "the " + Now.Output->Noun + " overwrites the " + Earlier +
                  " in the same buffer, which is still read afterwards; give "
                  "each a buffer of its own");
    Found.note(Now.Overwrote, "the " + Earlier + " is fetched here")
        .note(Where, "it is read here, when it is gone");
    condemn(std::move(Found), Retrievals.at(Now.FetchedAt.At));
  }

  std::map<const ir::Op *, ApiCall> Retrievals;
};

} // namespace

std::unique_ptr<Check> makeAliasedBuffer(const Context &Given) {
  return std::make_unique<AliasedBuffer>(Given);
}

} // namespace cujit::checks
