// WAKE: clean,warning truncated
#include "Harness.h"
#include <string.h>

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *cubin = malloc(size);
  FILE *cache = fopen("cache.cubin", "wb");
  if (!cubin || !cache)
    abort();
  CHECK(nvrtcGetCUBIN(prog, cubin));
  fwrite(cubin, 1, strlen(cubin), cache);
  fclose(cache);
  free(cubin);
  useFile("cache.cubin");
}
