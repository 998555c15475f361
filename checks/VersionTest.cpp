// A test of a version goes wrong at the next major release.
#include "checks/Check.h"

namespace cujit::checks {

std::unique_ptr<Check> makeVersionTest(const Setup &Given) {
  return std::make_unique<Check>(Given);
}

} // namespace cujit::checks
