// Compiled code is cached under a key that leaves out an input.
#include "checks/Check.h"

namespace cujit::checks {

std::unique_ptr<Check> makeStaleKernel(const Setup &Given) {
  return std::make_unique<Check>(Given);
}

} // namespace cujit::checks
