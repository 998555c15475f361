#include <cuda.h>
#include <nvrtc.h>
#include <array>
#include <string>
#include <vector>

CUresult container(nvrtcProgram p, CUmodule *m) {
  size_t n;
  nvrtcGetPTXSize(p, &n);
  std::vector<char> ptx(n);
  nvrtcGetPTX(p, ptx.data());
  return cuModuleLoadData(m, &ptx); // FINDING: the address of a container
  // CHECK-FIXES: return cuModuleLoadData(m, ptx.data());
}

CUresult sized(CUlinkState link, const char *text) {
  std::string ptx = text;
  return cuLinkAddData(link, CU_JIT_INPUT_PTX, &ptx, sizeof(ptx), "k", 0, 0, 0); // FINDING:
  // NO-FIX: may be the container's size too
}

CUresult elements(CUmodule *m, const char *text) {
  std::string ptx = text;
  return cuModuleLoadData(m, &ptx[0]);
}

CUresult inPlace(nvrtcProgram p, CUmodule *m) {
  std::array<char, 65536> ptx;
  nvrtcGetPTX(p, ptx.data());
  return cuModuleLoadData(m, &ptx);
}

CUresult source(CUmodule *m) {
  const std::string text = "__global__ void k() {}";
  return cuModuleLoadData(m, text.c_str()); // FINDING: CUDA source
}

CUresult quotedSource(CUmodule *m) {
  return cuModuleLoadData(m, ".version 8.0\n.target sm_80\n// __global__ void k()\n");
}

CUresult textAsPath(CUmodule *m) {
  return cuModuleLoad(m, ".version 8.0\n.target sm_80\n"); // FINDING: the code itself
}

CUresult path(CUmodule *m) { return cuModuleLoad(m, "kernel.ptx"); }
