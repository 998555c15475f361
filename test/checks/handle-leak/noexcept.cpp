#include <nvrtc.h>

[[noreturn]] void complain(const char *);

void mayThrow(const char *source) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr); // FINDING: when the compile fails
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    complain("no kernel");
  nvrtcDestroyProgram(&prog);
}

void endsTheProcess(const char *source) noexcept {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr);
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    complain("no kernel");
  nvrtcDestroyProgram(&prog);
}
