#include <algorithm>
#include <cuda.h>
#include <memory>
#include <nvrtc.h>
#include <vector>

void clamped(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(std::clamp<size_t>(size, 1, 4096));
  nvrtcGetPTX(prog, ptx.data()); // FINDING:
}

void oneCharacter(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  auto ptx = std::make_unique<char>(size);
  nvrtcGetPTX(prog, ptx.get()); // FINDING: holds 1 byte
  // NO-FIX:
}

void roundedUp(nvrtcProgram prog) {
  size_t size;
  nvrtcGetCUBINSize(prog, &size);
  std::vector<char> cubin((size + 15) & ~size_t(15));
  nvrtcGetCUBIN(prog, cubin.data()); // SITE: safe
}

void roundedDown(nvrtcProgram prog) {
  size_t size;
  nvrtcGetCUBINSize(prog, &size);
  std::vector<char> cubin(size & ~size_t(15));
  nvrtcGetCUBIN(prog, cubin.data()); // FINDING:
}

void rawStorage(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = static_cast<char *>(::operator new(size - 1));
  nvrtcGetPTX(prog, ptx); // FINDING: one byte short
}
