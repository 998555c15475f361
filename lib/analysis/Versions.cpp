#include "lib/analysis/Versions.h"

namespace cujit::analysis {

VersionSymbols versionFrom(World &Shared, const api::Function &Query) {
  if (Query.Lib == api::Library::Nvrtc)
    return {World::MajorVersion, World::MinorVersion};
  SymbolInfo Info;
  Info.From = Origin::OtherVersion;
  Info.Api = &Query;
  Info.Bounds = {0, 99};
  const Symbol Major = Shared.symbol({&Query, nullptr, 0, 0}, Info);
  // NVIDIA's own samples take it to be one digit of the packed number.
  if (Query.position(api::Role::VersionOut))
    Info.Bounds = {0, 9};
  return {Major, Shared.symbol({&Query, nullptr, 0, 1}, Info)};
}

std::optional<VersionSymbols> versionHolding(World &Shared, Symbol Number) {
  const SymbolInfo &Info = Shared.info(Number);
  if (Info.From == Origin::Version)
    return VersionSymbols{World::MajorVersion, World::MinorVersion};
  if (Info.From == Origin::OtherVersion && Info.Api)
    return versionFrom(Shared, *Info.Api);
  return std::nullopt;
}

std::optional<Division> divideVersion(World &Shared, const Term &Packed,
                                      int64_t Divisor) {
  if (Packed.isConstant() || Packed.constant() != 0 || Divisor <= 0)
    return std::nullopt;
  Division Parts;
  int64_t MostLeft = 0;
  for (const auto &[Number, Factor] : Packed.parts()) {
    if (Factor < 0 || !versionHolding(Shared, Number))
      return std::nullopt;
    Parts.Quotient = Parts.Quotient + Term::of(Number) * (Factor / Divisor);
    Parts.Remainder = Parts.Remainder + Term::of(Number) * (Factor % Divisor);
    MostLeft += Shared.info(Number).Bounds.High * (Factor % Divisor);
  }
  return MostLeft < Divisor ? std::optional(Parts) : std::nullopt;
}

} // namespace cujit::analysis
