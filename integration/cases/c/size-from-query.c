// WAKE: long-ptx overflow
#include "Harness.h"

#define MAX_PTX 16384

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  char *ptx = malloc(MAX_PTX);
  if (!ptx)
    abort();
  CHECK(nvrtcGetPTX(prog, ptx));
  useCode(ptx, size - 1);
  free(ptx);
}
