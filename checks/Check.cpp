#include "checks/Check.h"

namespace cujit::checks {

void BytesCheck::onUse(const Use &U, PathView Here) {
  if (const auto Fetched = fetchedOutput(U, Here);
      Fetched && Fetched->Kind == ir::Storage::Bytes && makesCharArray(U))
    CharArrays.try_emplace(Fetched->FetchedAt.At, U.At.At);
}

void BytesCheck::onEnd(bool) {
  for (Draft &Found : Faults) {
    if (const ir::Op *Array = CharArrays.lookup(Found.At.At)) {
      Found.Message += ", and convert it back with bytes() for np.char.array";
      Found.note(Array, "a bytearray would become decimal strings here");
    }
    submit(Found);
  }
}

void BytesCheck::submitAboutBytes(Draft Found, const Write &W, PathView Here) {
  const Destination Buffer = *destinationOf(W, Here);
  if (Buffer.Kind == ir::Storage::Bytes)
    Found.repair(fix::WritableBytes{retrievalOf(W, Here), spanOf(Buffer.MadeAt),
                                    Buffer.Zeroed, Buffer.HasOutputSize});
  Faults.push_back(std::move(Found.condemn(*W.Call)));
}

ir::Span spanOf(const ir::Span *Where) { return Where ? *Where : ir::Span(); }

ir::Span spanOf(const ir::Op *At) { return At ? At->Where : ir::Span(); }

fix::Retrieval retrievalOf(const Write &W, PathView Here) {
  const Handle *H = handleOf(*W.Call, Here);
  return {W.Call->Fn, W.Call->Binding, W.Call->At.At->Where,
          spanOf(W.Destination.Where),
          spanOf(H ? H->queryFor(W.Output) : nullptr)};
}

fix::Retrieval retrievalOf(const FetchedOutput &Fetched) {
  const ir::Op &Call = *Fetched.FetchedAt.At;
  const Handle *H = Fetched.From;
  return {api::findFunction(Fetched.Output.Getter), Call.Binding, Call.Where,
          Call.ArgSpans.empty() ? ir::Span() : Call.ArgSpans.back(),
          spanOf(H ? H->queryFor(&Fetched.Output) : nullptr)};
}

} // namespace cujit::checks
