// Binary output is read as a C string or loses its last byte.
#include "checks/Check.h"

namespace cujit::checks {

namespace {

class TruncatedBinary : public Check {
public:
  using Check::Check;

  void onUse(const Use &U, PathView Here) override {
    const auto Code = fetchedOutput(U, Here);
    if (!Code || !Code->IsBinary || !Code->isAtStart())
      return;
    if (U.How == Use::CString)
      report(U, *Code, Here,
             "reading it as a C string cuts it at its first zero byte",
             fix::PassSize{retrievalOf(*Code), U.At.At->Where, spanOf(U.Where),
                           Code->fillsBuffer()});
    else if (Code->losesLastByte(U))
      report(U, *Code, Here,
             "its last byte is data, not a terminator, so this cuts it short",
             fix::KeepLastByte{retrievalOf(*Code), U.At.At->Where});
  }

private:
  void report(const Use &U, const FetchedOutput &Code, PathView Here,
              llvm::StringRef Harm, fix::Repair Remedy) const {
    submit(warning(U.At, Here,
                   "the " + Code.Output.Noun + " is binary, and " + Harm +
                       "; use its full size")
               .note(Code.FetchedAt.At, "it is fetched here")
               // A link that failed leaves its input where its text belongs.
               .strictIf(Here.followsFailureSinceFetch())
               .repair(std::move(Remedy)));
  }
};

} // namespace

std::unique_ptr<Check> makeTruncatedBinary(const Setup &Given) {
  return makeCheck<TruncatedBinary>(Given);
}

} // namespace cujit::checks
