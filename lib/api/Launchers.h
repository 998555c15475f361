// The Python libraries that launch kernels without naming an API function.
#ifndef CUJIT_API_LAUNCHERS_H
#define CUJIT_API_LAUNCHERS_H

#include "llvm/ADT/StringRef.h"

namespace cujit::api {

/// A quick test for CuPy, PyCUDA, cuda.core, the bindings' launches, or a
/// kernel's source.
bool namesLauncher(llvm::StringRef Text);

} // namespace cujit::api

#endif
