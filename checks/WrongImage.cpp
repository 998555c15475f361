// A loader or linker gets something that is not the image.
#include "checks/Check.h"

namespace cujit::checks {

std::unique_ptr<Check> makeWrongImage(const Setup &Given) {
  return std::make_unique<Check>(Given);
}

} // namespace cujit::checks
