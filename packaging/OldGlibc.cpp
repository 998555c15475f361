// What Debian's LLVM takes from glibc 2.36, for linking it against an older
// one.
#include <cstdint>
#include <cstdlib>
#include <unistd.h>

extern "C" uint32_t arc4random() {
  uint32_t Number = 0;
  if (getentropy(&Number, sizeof(Number)) != 0)
    std::abort();
  return Number;
}
