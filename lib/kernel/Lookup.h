// Which kernel a name finds, by the rules of the compilers and the driver.
#ifndef CUJIT_KERNEL_LOOKUP_H
#define CUJIT_KERNEL_LOOKUP_H

#include "lib/kernel/Parameters.h"

namespace cujit::kernel {

Resolution lookUp(const Source &From, const Variant &In, llvm::StringRef Name,
                  NamedBy How, Prober &Types);

inline Resolution unknownBecause(std::string Why) {
  Resolution Result;
  Result.WhyUnknown = std::move(Why);
  return Result;
}

} // namespace cujit::kernel

#endif
