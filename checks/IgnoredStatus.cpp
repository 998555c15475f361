// The status of a load, lookup or launch is dropped.
#include "checks/Check.h"

namespace cujit::checks {

std::unique_ptr<Check> makeIgnoredStatus(const Setup &Given) {
  return std::make_unique<Check>(Given);
}

} // namespace cujit::checks
