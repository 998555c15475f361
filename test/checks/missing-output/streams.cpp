// COMMAND-ONLY: the logging macros are not defined.
#include <nvrtc.h>
#include <vector>

void logged(nvrtcProgram prog) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS) {
    COMPLAIN << "it did not compile";
  }
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data()); // FINDING:
}

void givenUp(nvrtcProgram prog) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS) {
    SAY_AND_EXIT << "it did not compile";
  }
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data());
}
