#include <cuda.h>
#include <nvrtc.h>
#include <stdlib.h>

CUresult pointer(nvrtcProgram p, CUmodule *m) {
  size_t n;
  nvrtcGetPTXSize(p, &n);
  char *ptx = malloc(n);
  nvrtcGetPTX(p, ptx);
  return cuModuleLoadData(m, &ptx); // FINDING: the address of a pointer
}

CUresult array(nvrtcProgram p, CUmodule *m) {
  static char ptx[65536];
  nvrtcGetPTX(p, ptx);
  return cuModuleLoadData(m, &ptx);
}

CUresult asPath(nvrtcProgram p, CUmodule *m, char *ptx) {
  nvrtcGetPTX(p, ptx);
  return cuModuleLoad(m, ptx); // FINDING: the code itself
}

CUresult path(CUmodule *m) {
  return cuModuleLoadData(m, "kernel.cubin"); // FINDING: a file's name where
}
