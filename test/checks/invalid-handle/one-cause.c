#include <nvrtc.h>

void giveUp(const char *why);

void usedTwice(nvrtcProgram prog, size_t *size) {
  nvrtcProgram copy = prog;
  nvrtcDestroyProgram(&prog);
  nvrtcGetPTXSize(copy, size);   // FINDING: already destroyed
  nvrtcGetCUBINSize(copy, size); // NOTE: it is used again here
}

void mayNotReturn(nvrtcProgram prog, size_t *size) {
  if (nvrtcCompileProgram(prog, 0, NULL) != NVRTC_SUCCESS) {
    nvrtcDestroyProgram(&prog);
    giveUp("no kernel");
  }
  nvrtcGetPTXSize(prog, size);
}

void strictUseComesFirst(nvrtcProgram prog, size_t *size) {
  nvrtcProgram copy = prog;
  if (nvrtcDestroyProgram(&prog) != NVRTC_SUCCESS) {
    nvrtcGetProgramLogSize(copy, size); // STRICT: already destroyed
    return;
  }
  nvrtcGetPTXSize(copy, size); // FINDING: already destroyed
}
