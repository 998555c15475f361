#include <nvrtc.h>
#include <stdlib.h>

char *fetch(nvrtcProgram program) {
  size_t size;
  nvrtcGetPTXSize(program, &size);
  char *ptx = malloc(size);
  nvrtcGetPTX(program, ptx);
  return ptx;
}
