// Host values and types in their users' terms.
#ifndef CUJIT_KERNEL_WORDING_H
#define CUJIT_KERNEL_WORDING_H

#include "lib/kernel/Launch.h"

namespace cujit::kernel {

/// As in `float32`; empty if NumPy has no such scalar.
std::string numPyName(const Type &Number);
/// As in "a double" or "a 32-bit integer".
std::string describe(const Type &Of);
/// As in "a Python float" or "an array of float64".
std::string describe(const HostValue &Given);
/// As the subject of a sentence.
llvm::StringRef nameOf(Interface Through);
/// With `...` for each hole.
std::string withoutHoles(llvm::StringRef Text);

} // namespace cujit::kernel

#endif
