// The types that the toolkit and the libraries' headers give a kernel.
#ifndef CUJIT_KERNEL_PRELUDE_H
#define CUJIT_KERNEL_PRELUDE_H

#include <string>

namespace cujit::kernel {

/// One line of C++. A record in it that has a member `__lanes` is a vector of
/// those, and one that has `__bits` is a floating number.
const std::string &prelude();

} // namespace cujit::kernel

#endif
