#include "lib/kernel/Wording.h"

namespace cujit::kernel {

std::string numPyName(const Type &Number) {
  const std::string Bits = std::to_string(8 * Number.Size);
  if (Number.Is == Type::Floating && Number.Lanes == 2 && Number.Size >= 8)
    return "complex" + Bits;
  if (!Number.isNumber() || Number.Lanes != 1 || Number.Size > 8)
    return "";
  if (Number.Is == Type::Floating)
    return Number.Size > 1 ? "float" + Bits : "";
  if (Number.Is == Type::Bool)
    return "bool_";
  return (Number.IsSigned ? "int" : "uint") + Bits;
}

static std::string withArticle(const std::string &Noun) {
  return (Noun[0] == 'i' || Noun[0] == '8' ? "an " : "a ") + Noun;
}

std::string describe(const Type &Of) {
  const std::string Bits = std::to_string(8 * Of.Size);
  if (Of.Is == Type::Pointer)
    return "a pointer";
  if (Of.Is == Type::Bool)
    return "a bool";
  if (!Of.isNumber() || Of.Lanes > 1)
    return Of.Size ? "a value of " + std::to_string(Of.Size) + " bytes"
                   : "a value";
  if (Of.Is == Type::Floating && Of.Size >= 4)
    return Of.Size == 4 ? "a float" : "a double";
  return withArticle(Bits +
                     (Of.Is == Type::Integer ? "-bit integer" : "-bit float"));
}

std::string describe(const HostValue &Given) {
  const std::string Name = numPyName(Given.Of);
  const std::string OfElements = Name.empty() ? "" : " of " + Name;
  switch (Given.Is) {
  case HostValue::PythonInt:
    return Given.IsAddress ? "an address" : "a Python int";
  case HostValue::PythonFloat:
    return "a Python float";
  case HostValue::PythonComplex:
    return "a Python complex";
  case HostValue::PythonBool:
    return "a Python bool";
  case HostValue::None:
    return "None";
  case HostValue::NumPyScalar:
    return Name.empty() ? "a NumPy scalar" : withArticle(Name);
  case HostValue::Ctypes:
    return describe(Given.Of) + " of ctypes";
  case HostValue::CuPyArray:
    return "a CuPy array" + OfElements;
  case HostValue::GpuArray:
    return "an array" + OfElements;
  case HostValue::HostArray:
    return "a host array" + OfElements;
  case HostValue::Tensor:
    return "a tensor" + OfElements;
  case HostValue::DeviceMemory:
    return "device memory";
  default:
    return Given.Pointee.isNumber() ? "a pointer to " + describe(Given.Pointee)
                                    : describe(Given.Of);
  }
}

llvm::StringRef nameOf(Interface Through) {
  switch (Through) {
  case Interface::CuPy:
    return "CuPy";
  case Interface::Core:
    return "cuda.core";
  case Interface::PyCuda:
  case Interface::PyCudaPrepared:
    return "PyCUDA";
  case Interface::BindingsTuple:
    return "cuda.bindings";
  case Interface::HipTuple:
    return "hip-python";
  default:
    return "the driver";
  }
}

std::string withoutHoles(llvm::StringRef Text) {
  std::string Shown;
  for (const char C : Text)
    Shown += C == ir::Hole ? "..." : std::string(1, C);
  return Shown;
}

} // namespace cujit::kernel
