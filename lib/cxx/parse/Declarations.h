// Small headers that stand in for the CUDA and HIP toolkits.
#ifndef CUJIT_CXX_PARSE_DECLARATIONS_H
#define CUJIT_CXX_PARSE_DECLARATIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>

namespace cujit::cxx {

struct BuiltinHeader {
  std::string Name; ///< As in an #include.
  std::string Text;
};

/// What nvcc and hipcc provide without an #include.
inline constexpr llvm::StringRef CudaPrelude = "cujit/cuda_prelude.h";
/// The parts of the C++ library that most files use.
inline constexpr llvm::StringRef StandardPrelude = "cujit/standard_prelude.h";

llvm::ArrayRef<BuiltinHeader> builtinHeaders();

/// The header to include for the sake of an undeclared \p Name, or null.
const BuiltinHeader *headerDeclaring(llvm::StringRef Name);

} // namespace cujit::cxx

#endif
