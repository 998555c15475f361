#include "lib/kernel/Marshalling.h"

namespace cujit::kernel {
namespace {

enum class Sends : uint8_t {
  Own,
  OwnNumber, ///< Anything else of that kind is refused.
  Int64,
  Double,
  Complex128,
  Bool,
  Null,
  Address,
  OneElement, ///< A longer array is refused.
  Contents,
  Refused,
};

struct Row {
  Interface Through;
  HostValue::Kind Given;
  Sends What;
  Beyond After;
};

} // namespace

static constexpr Row Rows[] = {
#define CUJIT_PASSES(Through, Given, What, After)                              \
  {Interface::Through, HostValue::Given, Sends::What, Beyond::After},
#include "lib/kernel/Marshalling.def"
};

bool packs(Interface Through) {
  return llvm::any_of(Rows, [&](const Row &Each) {
    return Each.Through == Through && Each.After == Beyond::Packed;
  });
}

/// A declared type takes any number but a float for an integer, and no array.
static bool cannotConvert(const HostValue &Given) {
  return (Given.ConvertedFrom == HostValue::PythonFloat &&
          (Given.Of.Is == Type::Integer || Given.Of.Is == Type::Pointer)) ||
         (Given.Of.Is == Type::Pointer &&
          llvm::is_contained({HostValue::CuPyArray, HostValue::GpuArray},
                             Given.ConvertedFrom));
}

Passed marshal(Interface Through, const HostValue &Given) {
  const Row *Found = llvm::find_if(Rows, [&](const Row &Each) {
    return Each.Through == Through && Each.Given == Given.Is;
  });
  if (Found == std::end(Rows))
    return {};
  auto Value = [&](const Type &As) {
    return Passed{As.isKnown() ? Passed::Value : Passed::Unknown, As,
                  Found->After};
  };
  const Passed Refusal{Passed::Refused, {}, Found->After};
  const Passed Contents{Passed::Contents, Given.Of, Found->After};
  switch (Found->What) {
  case Sends::Own:
    return cannotConvert(Given) ? Refusal : Value(Given.Of);
  case Sends::OwnNumber:
    return Given.Of.isNumber() || !Given.Of.isKnown() ? Value(Given.Of)
                                                      : Refusal;
  case Sends::Int64:
  case Sends::Null:
    return Value(Type::integer(8, /*IsSigned=*/true));
  case Sends::Double:
    return Value(Type::floating(8));
  case Sends::Complex128:
    return Value(Type::complex(16));
  case Sends::Bool:
    return Value(Type::boolean());
  case Sends::Address:
    return Value(Type::pointer());
  case Sends::OneElement:
    if (Given.Elements > 1)
      return Refusal;
    [[fallthrough]];
  case Sends::Contents:
    return Given.Elements == 1 ? Value(Given.Of) : Contents;
  case Sends::Refused:
    return Refusal;
  }
  return {};
}

} // namespace cujit::kernel
