// WAKE: clean,warning stray-nul
#include "Harness.h"

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  char *ptx = malloc(size);
  FILE *cache = fopen("cache.ptx", "wb");
  if (!ptx || !cache)
    abort();
  CHECK(nvrtcGetPTX(prog, ptx));
  fwrite(ptx, 1, size, cache);
  fclose(cache);
  free(ptx);
  useFile("cache.ptx");
}
