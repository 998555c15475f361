// The numbers that a library reports as its version.
#ifndef CUJIT_ANALYSIS_VERSIONS_H
#define CUJIT_ANALYSIS_VERSIONS_H

#include "lib/analysis/World.h"

namespace cujit::analysis {

struct VersionSymbols {
  Symbol Major = NoSymbol;
  Symbol Minor = NoSymbol;

  /// As the driver and the runtime report it.
  Term packed() const { return Term::of(Major) * 1000 + Term::of(Minor) * 10; }
};

VersionSymbols versionFrom(World &Shared, const api::Function &Query);
/// The version that \p Number is one of the two numbers of.
std::optional<VersionSymbols> versionHolding(World &Shared, Symbol Number);

struct Division {
  Term Quotient;
  Term Remainder;
};
/// Takes a packed version apart, where \p Divisor falls between its numbers.
std::optional<Division> divideVersion(World &Shared, const Term &Packed,
                                      int64_t Divisor);

} // namespace cujit::analysis

#endif
