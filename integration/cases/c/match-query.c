// WAKE: long-ptx overflow
#include "Harness.h"

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *ptx = malloc(size);
  if (!ptx)
    abort();
  CHECK(nvrtcGetPTX(prog, ptx));
  useText(ptx);
  free(ptx);
}
