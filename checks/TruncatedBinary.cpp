// Binary output is read as a C string or loses its last byte.
#include "checks/Check.h"

namespace cujit::checks {

namespace {

class TruncatedBinary : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, const State &S) override {
    const std::optional<HeldOutput> &Held = U.Used->Holds;
    if (!Held || !Held->Binary || U.Subject.Amount != Held->Start)
      return;
    const Term Size = Term::of(Held->Size);
    const bool AsCString = U.How == Use::CString;
    // A copy of what is already short is not a second fault.
    const bool Cuts = (U.How == Use::Copy || U.How == Use::Image) &&
                      U.Extent == Size - 1 &&
                      S.lengthOf(U.Subject.Target) - Held->Start != Size - 1;
    if (!AsCString && !Cuts)
      return;
    Draft Found = draft(
        U.At, S, Severity::Warning,
        "the " + Held->Output->Noun + " is binary, and " +
            (AsCString
                 ? "reading it as a C string cuts it at its first zero byte"
                 : "its last byte is data, not a terminator, so this cuts it "
                   "short") +
            "; use its full size");
    Found.note(Held->FetchedAt.At, "it is fetched here");
    if (AsCString)
      Found.repair(fix::PassSize{retrievalOf(*Held, S), U.At.At->Where,
                                 spanOf(U.Where),
                                 S.lengthOf(U.Subject.Target) == Size});
    else
      Found.repair(fix::KeepLastByte{retrievalOf(*Held, S), U.At.At->Where});
    submit(std::move(Found));
  }
};

} // namespace

std::unique_ptr<Check> makeTruncatedBinary(const Context &Given) {
  return std::make_unique<TruncatedBinary>(Given);
}

} // namespace cujit::checks
