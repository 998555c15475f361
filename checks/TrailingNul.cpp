// Fetched text keeps its terminator in a file or a longer string.
#include "checks/Check.h"
#include "lib/analysis/Texts.h"
#include "lib/api/Hints.h"

namespace cujit::checks {

using ir::Storage;

static bool isString(const Object &Text) {
  return Text.Kind == Storage::String || Text.Kind == Storage::Str;
}

namespace {

/// Whether a written file is loaded again, and so needs its terminator.
enum class ReadBack : uint8_t { No, Possible, Likely };

} // namespace

static ReadBack readBackIn(const ir::Unit &Code) {
  bool Reads = false;
  bool ReadsOther = false;
  bool Loads = false;
  bool Caches = false;
  for (const ir::Function &Fn : Code.functions()) {
    bool ReadsHere = false;
    bool LoadsHere = false;
    bool CreatesHere = false;
    bool CallsApi = false;
    Caches |= api::hints(api::Hint::Cache, Fn.Name);
    for (const ir::Variable &Each : Fn.Variables)
      Caches |= api::hints(api::Hint::Cache, Each.Name);
    Fn.forEachOp([&](const ir::Op &O) {
      ReadsHere |= O.Which == ir::Builtin::ReadFile;
      CallsApi |= O.Api != nullptr;
      LoadsHere |= O.Api && O.Api->position(api::Role::Image);
      CreatesHere |= O.Api && O.Api->position(api::Role::Source);
      Caches |= api::hints(api::Hint::Cache, O.Name);
    });
    // What a function reads and does not compile is what it loads.
    Caches |= ReadsHere && LoadsHere && !CreatesHere;
    ReadsOther |= ReadsHere && !CallsApi;
    Reads |= ReadsHere;
    Loads |= LoadsHere;
  }
  if (!Reads || !Loads)
    return ReadsOther ? ReadBack::Possible : ReadBack::No;
  return Caches ? ReadBack::Likely : ReadBack::Possible;
}

namespace {

class TrailingNul : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, const State &S) override {
    const bool Matters =
        U.How == Use::File || U.How == Use::Extend || U.How == Use::Stream ||
        (U.How == Use::Escape && isString(*U.Used) && !U.Subject.Raw);
    if (!Matters ||
        !keepsTerminator(S, *U.Used,
                         U.Extent ? *U.Extent : S.lengthOf(U.Subject.Target)))
      return;
    const llvm::StringRef Noun = U.Used->Holds->Output->Noun;
    if (U.How == Use::File)
      report(U.At, S, *U.Used, U.Where,
             "the " + Noun +
                 " is written to a file with its terminator, which text tools "
                 "take for binary data",
             readBack() == ReadBack::Likely);
    else if (U.How == Use::Extend)
      report(U.At, S, *U.Used, U.Where,
             "text is appended after the terminator of the " + Noun +
                 ", so whatever reads a C string misses it",
             false, /*Appends=*/true);
    else
      report(U.At, S, *U.Used, U.Where,
             "the " + Noun +
                 " is passed on with its terminator, which shows up as a stray "
                 "NUL",
             true);
  }

  void onExit(const Exit &E, const State &S) override {
    for (const Value &V : E.Surviving)
      if (const Object *Text = S.find(V.Target);
          Text && !V.Raw && isString(*Text) &&
          keepsTerminator(S, *Text, S.lengthOf(V.Target)))
        report(Text->Holds->FetchedAt, S, *Text, nullptr,
               "the string that holds the " + Text->Holds->Output->Noun +
                   " keeps its terminator, which shows up as a stray NUL",
               true);
  }

private:
  /// Scans the whole unit, so it is done once, and only if there is a fault.
  ReadBack readBack() const {
    if (!KnownReadBack)
      KnownReadBack = readBackIn(*root().Owner);
    return *KnownReadBack;
  }

  void report(Place At, const State &S, const Object &Text,
              const ir::Span *Where, const llvm::Twine &Harm, bool StrictOnly,
              bool Appends = false) const {
    const Place Fetch = Text.Holds->FetchedAt;
    Draft Found =
        draft(At, S, Severity::Warning, Harm + "; leave out the last byte");
    if (At.At != Fetch.At)
      Found.note(Fetch.At, "it is fetched here, terminator and all");
    Found.StrictOnly = StrictOnly;
    const Term Size = Term::of(Text.Holds->Size);
    // Only a size that is never zero can have one taken from it.
    if (readBack() == ReadBack::No && Where && Text.Length &&
        *Text.Length - Text.Holds->Start == Size &&
        Text.Holds->Output->Holds != api::Content::PtxOrBinary &&
        S.Known.proves(Fact::atLeast(Size, 1)) && !StrictOnly)
      Found.repair(fix::DropTerminator{retrievalOf(*Text.Holds, S),
                                       At.At->Where, *Where,
                                       spanOf(Text.SizedAt), Appends});
    submit(std::move(Found));
  }

  mutable std::optional<ReadBack> KnownReadBack;
};

} // namespace

std::unique_ptr<Check> makeTrailingNul(const Context &Given) {
  return std::make_unique<TrailingNul>(Given);
}

} // namespace cujit::checks
