// What each function gives depends on one of the settings.
#include <cstdio>
#include <nvrtc.h>
#include <string>

int loadPtx(nvrtcProgram prog, char *ptx);
namespace gpu {
int fetchPtx(int device, nvrtcProgram prog, char *ptx);
}

void wrapper(nvrtcProgram prog) {
  char ptx[128];
  loadPtx(prog, ptx);
}

void wrapperWithPositions(nvrtcProgram prog) {
  char ptx[128];
  gpu::fetchPtx(0, prog, ptx);
}

void extraArgs(nvrtcProgram prog) {
  char ptx[ROOM];
  nvrtcGetPTX(prog, ptx);
}

nvrtcResult inheritedStrictMode(nvrtcProgram prog) {
  const char *options[] = {"-arch=sm_80", "-lineinfo"};
  return nvrtcCompileProgram(prog, 1, options);
}

void inheritedError(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::string ptx(size, '\0');
  nvrtcGetPTX(prog, (char *)ptx.c_str());
}

void checkTurnedOff(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetProgramLogSize(prog, &size);
  std::string log(size, '\0');
  nvrtcGetProgramLog(prog, &log[0]);
  std::puts(log.c_str());
}
