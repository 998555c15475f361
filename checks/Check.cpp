#include "checks/Check.h"

namespace cujit::checks {

static constexpr size_t MaxBranchNotes = 3;

Draft &Draft::note(const ir::Span *Where, const llvm::Twine &Text) {
  if (Where && Where->isValid())
    Notes.emplace_back(*Where, Text.str());
  return *this;
}

/// Empty for a branch that is not worth telling of, such as a call succeeding.
static std::string describe(const Step &Taken, const State &S) {
  for (const Symbol Tested : testedSymbols(S, Taken.Condition)) {
    const SymbolInfo &Info = S.info(Tested);
    if (Info.From == Origin::Status)
      return S.failed(Tested)
                 ? ("assuming that " + Info.Api->Name + " fails").str()
                 : "";
  }
  if (Taken.At->Loop != ir::NoBlock || Taken.In->Caller)
    return "";
  return (AssumedCondition + (Taken.Taken ? " is true" : " is false")).str();
}

Draft Check::draft(Place At, const State &S, Severity Level,
                   const llvm::Twine &Message) {
  Draft Found;
  Found.At = At;
  Found.Level = Level;
  Found.Message = Message.str();
  Found.OnGuess = S.Unsure;
  Found.AfterFailedDestroy = needsFailedDestroy(S);
  for (const Step *Taken = S.Trace;
       Taken && Found.Witness.size() < MaxBranchNotes; Taken = Taken->Previous)
    if (std::string Text = describe(*Taken, S); !Text.empty())
      Found.Witness.emplace(Found.Witness.begin(), Taken->At->Where,
                            std::move(Text));
  for (const Activation *In = At.In; In->Caller; In = In->Caller)
    Found.Witness.emplace_back(In->CallSite->Where,
                               "'" + In->Fn->Name + "' is called here");
  return Found;
}

ir::Span spanOf(const ir::Span *Where) { return Where ? *Where : ir::Span(); }

ir::Span spanOf(const ir::Op *At) { return At ? At->Where : ir::Span(); }

fix::Retrieval retrievalOf(const Write &W, const State &S) {
  const Handle *H = handleOf(*W.Call, S);
  return {W.Call->Fn, W.Call->Binding, W.Call->At.At->Where,
          spanOf(W.Destination.Where),
          spanOf(H ? H->queryFor(W.Output) : nullptr)};
}

fix::Retrieval retrievalOf(const HeldOutput &Held, const State &S) {
  const ir::Op &Call = *Held.FetchedAt.At;
  const Handle *H = S.findHandle(S.info(Held.Size).Handle);
  return {api::findFunction(Held.Output->Getter), Call.Binding, Call.Where,
          Call.ArgSpans.empty() ? ir::Span() : Call.ArgSpans.back(),
          spanOf(H ? H->queryFor(Held.Output) : nullptr)};
}

fix::WritableBytes writableBytes(const Write &W, const State &S) {
  const Object &Buffer = *S.objectOf(W.Destination.Held);
  return {retrievalOf(W, S), spanOf(Buffer.MadeAt), Buffer.Zeroed,
          W.Output && Buffer.Length == W.Size};
}

bool isPython(Place At) { return ir::isPythonLike(At.In->Fn->Owner->Lang); }

} // namespace cujit::checks
