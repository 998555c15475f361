#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <nvrtc.h>
#include <nvvm.h>
#include <string>
#include <vector>

#define CHECK(call)                                                            \
  do {                                                                         \
    if ((call) != 0)                                                           \
      std::abort();                                                            \
  } while (0)

void fixedArray(nvrtcProgram prog) {
  char ptx[1024];
  CHECK(nvrtcGetPTX(prog, ptx));
  std::puts(ptx);
}

namespace jit {
struct Program {
  nvrtcProgram prog;

  void readOnly() const {
    size_t size;
    CHECK(nvrtcGetPTXSize(prog, &size));
    std::string ptx(size, '\0');
    CHECK(nvrtcGetPTX(prog, (char *)ptx.c_str()));
    std::puts(ptx.c_str());
  }
};
} // namespace jit

void unguarded(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  std::vector<char> log(size);
  CHECK(nvrtcGetProgramLog(prog, log.data()));
  std::printf("warning: %s\n", log.data());
}

bool leaksAndLosesLog(const char *source, std::vector<char> &ptx) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    return false;
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  ptx.resize(size);
  CHECK(nvrtcGetPTX(prog, ptx.data()));
  CHECK(nvrtcDestroyProgram(&prog));
  return true;
}

void destroyedHandle(nvrtcProgram prog, const char **name) {
  CHECK(nvrtcDestroyProgram(&prog));
  CHECK(nvrtcGetLoweredName(prog, "scan<int>", name));
}

void danglingName(nvrtcProgram prog, CUmodule module, CUfunction *kernel) {
  const char *name;
  CHECK(nvrtcGetLoweredName(prog, "scan<int>", &name));
  CHECK(nvrtcDestroyProgram(&prog));
  CHECK(cuModuleGetFunction(kernel, module, name));
}

nvrtcResult wrongCount(nvrtcProgram prog) {
  const char *options[] = {"-arch=sm_80"};
  return nvrtcCompileProgram(prog, 2, options);
}

void noCubin(nvrtcProgram prog, std::vector<char> &cubin) {
  const char *options[] = {"-arch=compute_80"};
  if (nvrtcCompileProgram(prog, 1, options) != NVRTC_SUCCESS)
    return;
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  cubin.resize(size);
  CHECK(nvrtcGetCUBIN(prog, cubin.data()));
}

std::string cutBinary(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  std::vector<char> cubin(size);
  CHECK(nvrtcGetCUBIN(prog, cubin.data()));
  return std::string(cubin.data());
}

CUresult unterminated(CUlinkState state) {
  static char ptx[] = {'.', 'v', 'e', 'r', 's', 'i', 'o', 'n'};
  return cuLinkAddData(state, CU_JIT_INPUT_PTX, ptx, sizeof ptx, "k", 0,
                       nullptr, nullptr);
}

bool debugFirst(nvrtcProgram probe, nvrtcProgram kernel) {
  const char *debug[] = {"-arch=sm_120", "-G"};
  const char *release[] = {"-arch=sm_120"};
  return nvrtcCompileProgram(probe, 2, debug) == NVRTC_SUCCESS &&
         nvrtcCompileProgram(kernel, 1, release) == NVRTC_SUCCESS;
}
