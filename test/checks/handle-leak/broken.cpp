// COMMAND-ONLY: the generated header and the formatting library are missing.
#include "generated/sources.h"
#include <nvrtc.h>
#include <stdexcept>

void lostArgumentAndLostThrow() {
  nvrtcProgram prog = nullptr;
  if (nvrtcCreateProgram(&prog, generated::source, "k.cu", 0, nullptr, nullptr)) // FINDING: when the compile fails
    return;
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS) {
    throw errors::compile_error("bad kernel");
  }
  nvrtcDestroyProgram(&prog);
}

void guardOfUnknownType(const char *source) {
  nvrtcProgram prog = nullptr;
  scope::Guard guard([&] { nvrtcDestroyProgram(&prog); });
  if (nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr))
    return;
  nvrtcCompileProgram(prog, 0, nullptr);
}
