// WAKE: long-ptx overflow
#include "Harness.h"
#include <vector>

void fetchCode(nvrtcProgram prog) {
  std::vector<char> ptx(16384);
  CHECK(nvrtcGetPTX(prog, ptx.data()));
  useText(ptx.data());
}
