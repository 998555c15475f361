#include <nvrtc.h>
#include <stdlib.h>

static int allocate(size_t count, size_t unit, void *result) {
  return posix_memalign((void **)result, 64, count * unit);
}

char *exact(nvrtcProgram prog) {
  size_t size;
  char *ptx;
  nvrtcGetPTXSize(prog, &size);
  allocate(size, sizeof(char), &ptx);
  nvrtcGetPTX(prog, ptx); // SITE: safe
  return ptx;
}

char *oneShort(nvrtcProgram prog) {
  size_t size;
  char *ptx;
  nvrtcGetPTXSize(prog, &size);
  allocate(size - 1, sizeof(char), &ptx);
  nvrtcGetPTX(prog, ptx); // FINDING: one byte short
  return ptx;
}
