// WAKE: long-ptx overflow
#include "Harness.h"

void fetchCode(nvrtcProgram prog) {
  char *ptx = malloc(16384);
  if (!ptx)
    abort();
  CHECK(nvrtcGetPTX(prog, ptx));
  useText(ptx);
  free(ptx);
}
