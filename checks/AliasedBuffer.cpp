// The write lands in storage that something else also sees.
#include "checks/Check.h"

namespace cujit::checks {

static Draft aboutConstant(const Write &W, const Destination &Buffer,
                           PathView Here) {
  const std::string Name = nameOf(Here, W.Destination.Held, "the destination");
  return error(W.Call->At, Here,
               Name + " is a constant that Python shares between calls and "
                      "functions, and this call overwrites it for all of them; "
                      "use bytearray(size)")
      .note(Buffer.MadeAt, Name + " is made here");
}

static Draft aboutOneByte(const Write &W, const Destination &Buffer,
                          PathView Here) {
  const std::string Name = nameOf(Here, W.Destination.Held, "the destination");
  const Handle *H = handleOf(*W.Call, Here);
  const bool IsLog = W.Output->isLog();
  return error(W.Call->At, Here,
               (IsLog ? "an empty log makes " : "empty PTX makes ") + Name +
                   " Python's shared one-byte object, and this call overwrites "
                   "it for the whole process, which code run from a .pyc file "
                   "hides; use bytearray(size)")
      .note(H ? H->queryFor(W.Output) : nullptr,
            IsLog ? "the size is 1 when the compile printed nothing"
                  : "the size is 1 after a failed compile or one with -dlto")
      .note(Buffer.MadeAt, Name + " is made here")
      // A terminator written over a zero byte changes no value.
      .strictIf(Buffer.Zeroed)
      .impactIf(Buffer.Zeroed, Impact::Fragile)
      .latentIf(!H || !H->CompiledAt);
}

static Draft aboutCopy(const Write &W, const Destination &Buffer,
                       PathView Here) {
  Draft Found = error(W.Call->At, Here,
                      nameOf(Here, W.Destination.Held) +
                          " shares its characters with the string it was "
                          "copied from under libstdc++'s old ABI, so this call "
                          "overwrites both; write through &s[0]");
  if (Buffer.ReadOnlyView)
    Found.repair(fix::WritableString{Buffer.ReadOnlyView->Where});
  return Found.note(Buffer.MadeAt, "the copy is made here");
}

static Draft aboutRace(const Write &W, const Destination &Buffer,
                       PathView Here) {
  const std::string Name = nameOf(Here, W.Destination.Held);
  return warning(W.Call->At, Here,
                 Name + " is shared by all calls and written without a lock, "
                        "so concurrent compiles overwrite each other's output; "
                        "use a local buffer")
      .note(Buffer.MadeAt, Name + " is defined here")
      .needs(Needs::OneCall)
      .latentIf(true);
}

namespace {

class AliasedBuffer : public BytesCheck {
public:
  using BytesCheck::BytesCheck;

  void onWrite(const Write &W, PathView Here) override {
    const auto Buffer = destinationOf(W, Here);
    if (W.Output)
      Retrievals.insert_or_assign(W.Call->At.At, *W.Call);
    switch (Buffer ? Buffer->SharedWith : Sharer::Nobody) {
    case Sharer::Constant:
      return submitAboutBytes(aboutConstant(W, *Buffer, Here), W, Here);
    case Sharer::OneByteObject:
      return submitAboutBytes(aboutOneByte(W, *Buffer, Here), W, Here);
    case Sharer::CopiedString:
      return submit(aboutCopy(W, *Buffer, Here).condemn(*W.Call));
    case Sharer::OtherCalls:
      if (W.Output && mayRunConcurrently(root()))
        submit(aboutRace(W, *Buffer, Here).condemn(*W.Call));
      return;
    case Sharer::Nobody:
      return;
    }
  }

  void onJitOptions(const ApiCall &Call, llvm::ArrayRef<JitOption> Options,
                    PathView Here) override {
    const Argument *Info = valueOf(api::JitInfoLog, Options);
    const Argument *Error = valueOf(api::JitErrorLog, Options);
    if (Info && Error && !Info->Held.isNull() && Info->Held == Error->Held)
      submit(warning(Call.At, Here,
                     "one buffer receives both the info log and the error log, "
                     "so one overwrites the other; give each its own")
                 .note(Info->Where, "it is given for the info log here")
                 .note(Error->Where, "and for the error log here")
                 .impact(Impact::Hides));
  }

  void onUse(const Use &U, PathView Here) override {
    BytesCheck::onUse(U, Here);
    if (const auto Now = fetchedOutput(U, Here))
      checkStale(*Now, U.Where, U.How == Use::Image, Here);
  }

  void onExit(const Exit &E, PathView Here) override {
    for (const Value &V : E.Returned) {
      const auto Now = fetchedOutput(V, Here);
      if (!Now)
        continue;
      checkStale(*Now, E.Where, /*WantsCode=*/false, Here);
      if (Now->refersToStatic(root()))
        submit(warning(Now->FetchedAt, Here,
                       nameOf(Here, V) +
                           " is static and is returned, so the next call "
                           "overwrites what the last caller still holds; "
                           "return a buffer of its own")
                   .note(Now->MadeAt, "it is defined here")
                   .note(E.Where, "it is returned here")
                   .condemn(Retrievals.at(Now->FetchedAt.At)));
    }
  }

private:
  /// A variable that stood for one output is read after another took its place.
  void checkStale(const FetchedOutput &Now, const ir::Span *Where,
                  bool WantsCode, PathView Here) const {
    const ir::Op *Old = Now.displaced(WantsCode);
    if (!Old)
      return;
    const llvm::StringRef Noun = Retrievals.at(Old).Fn->Fetches->Noun;
    submit(error(Now.FetchedAt, Here,
                 "the " + Now.Output.Noun + " overwrites the " + Noun +
                     " in the same buffer, which is still read afterwards; "
                     "give each a buffer of its own")
               .note(Old, "the " + Noun + " is fetched here")
               .note(Where, "it is read here, when it is gone")
               .needs(Needs::OneCall)
               .condemn(Retrievals.at(Now.FetchedAt.At)));
  }

  std::map<const ir::Op *, ApiCall> Retrievals;
};

} // namespace

std::unique_ptr<Check> makeAliasedBuffer(const Setup &Given) {
  return makeCheck<AliasedBuffer>(Given);
}

} // namespace cujit::checks
