// A Python binding gets a result tuple, a str or a buffer that it refuses.
#include "checks/Check.h"

namespace cujit::checks {

std::unique_ptr<Check> makeBindingMisuse(const Setup &Given) {
  return std::make_unique<Check>(Given);
}

} // namespace cujit::checks
