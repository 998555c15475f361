#include <nvrtc.h>

void giveNotice();

// Two paths make the test separately, and merge on its failing side.
size_t build(const char *source, int tries) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr);
  const nvrtcResult status = nvrtcCompileProgram(prog, 0, nullptr);
  nvrtcProgram spare = nullptr;
  if (tries > 1)
    spare = prog;
  if (status != NVRTC_SUCCESS) {
    spare = nullptr;
    if (source)
      tries = 0;
    nvrtcDestroyProgram(&prog);
    giveNotice();
  }
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  nvrtcDestroyProgram(&prog);
  return size + (spare != nullptr);
}
