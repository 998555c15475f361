#include <memory>
#include <nvrtc.h>
#include <stdexcept>

struct Destroy {
  void operator()(_nvrtcProgram *prog) const { nvrtcDestroyProgram(&prog); }
};

void build(const char *source) {
  nvrtcProgram raw;
  nvrtcCreateProgram(&raw, source, "k.cu", 0, nullptr, nullptr);
  std::unique_ptr<_nvrtcProgram, Destroy> prog(raw);
  if (nvrtcCompileProgram(prog.get(), 0, nullptr) != NVRTC_SUCCESS) // FINDING: never read
    throw std::runtime_error("no kernel");
}
