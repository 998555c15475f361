#include <nvrtc.h>
#include <stdlib.h>

char *ptx_of(nvrtcProgram program) {
  size_t size = 0;
  if (nvrtcGetPTXSize(program, &size) != NVRTC_SUCCESS)
    return NULL;
  char *ptx = malloc(size - 1);
  nvrtcGetPTX(program, ptx);
  return ptx;
}
