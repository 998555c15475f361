// Fetched text keeps its terminator in a file or a longer string.
#include "checks/Check.h"

namespace cujit::checks {

static Draft describe(Place At, const FetchedOutput &Text, PathView Here,
                      const llvm::Twine &Harm) {
  Draft Found = warning(At, Here, Harm + "; leave out the last byte");
  if (At.At != Text.FetchedAt.At)
    Found.note(Text.FetchedAt.At, "it is fetched here, terminator and all");
  return Found;
}

namespace {

class TrailingNul : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, PathView Here) override {
    const auto Text = fetchedOutput(U, Here);
    if (!Text || !Text->keepsTerminator(U.Extent))
      return;
    const llvm::StringRef Noun = Text->Output.Noun;
    if (U.How == Use::File)
      report(U, *Text,
             describe(U.At, *Text, Here,
                      "the " + Noun +
                          " is written to a file with its terminator, which "
                          "text tools take for binary data")
                 .strictIf(readBack() == ReadBack::Likely));
    else if (U.How == Use::Extend)
      report(
          U, *Text,
          describe(U.At, *Text, Here,
                   "text is appended after the terminator of the " + Noun +
                       ", so whatever reads a C string misses it")
              .impact(Text->Output.isLog() ? Impact::Hides : Impact::Corrupts));
    else if (U.How == Use::Stream || (U.How == Use::Escape && Text->isString()))
      submit(describe(U.At, *Text, Here,
                      "the " + Noun +
                          " is passed on with its terminator, which shows up "
                          "as a stray NUL")
                 .strictIf(true));
  }

  void onExit(const Exit &E, PathView Here) override {
    for (const Value &V : E.Surviving)
      if (const auto Text = fetchedOutput(V, Here);
          Text && Text->isString() && Text->keepsTerminator())
        submit(describe(Text->FetchedAt, *Text, Here,
                        "the string that holds the " + Text->Output.Noun +
                            " keeps its terminator, which shows up as a stray "
                            "NUL")
                   .strictIf(true));
  }

private:
  ReadBack readBack() {
    if (!KnownReadBack)
      KnownReadBack = readBackIn(*root().Owner);
    return *KnownReadBack;
  }

  /// A file that is loaded again needs its terminator, and so gets no fix.
  void report(const Use &U, const FetchedOutput &Text, Draft Found) {
    if (readBack() == ReadBack::No && U.Where && Text.endsBuffer() &&
        Text.Output.Holds != api::Content::PtxOrBinary)
      Found.repair(fix::DropTerminator{retrievalOf(Text), U.At.At->Where,
                                       *U.Where, spanOf(Text.SizedAt),
                                       U.How == Use::Extend});
    submit(Found);
  }

  std::optional<ReadBack> KnownReadBack;
};

} // namespace

std::unique_ptr<Check> makeTrailingNul(const Setup &Given) {
  return makeCheck<TrailingNul>(Given);
}

} // namespace cujit::checks
