// WAKE: long-ptx overflow
#include "Harness.h"

void fetchCode(nvrtcProgram prog) {
  char ptx[16384];
  CHECK(nvrtcGetPTX(prog, ptx));
  useText(ptx);
}
