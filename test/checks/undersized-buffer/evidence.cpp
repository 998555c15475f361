#include <cstdlib>
#include <nvrtc.h>
#include <vector>

void sameElement(std::vector<nvrtcProgram> &programs, int i) {
  size_t size;
  nvrtcGetPTXSize(programs[i], &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(programs[i], ptx.data()); // SITE: safe
}

void perhapsAnotherElement(std::vector<nvrtcProgram> &programs, int i, int j) {
  size_t size;
  nvrtcGetPTXSize(programs[i], &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(programs[j], ptx.data()); // SITE: unknown
}

void beforeTheStart(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = static_cast<char *>(std::malloc(size));
  nvrtcGetPTX(prog, ptx - 8); // SITE: unknown
}

void theContainerItself(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, reinterpret_cast<char *>(&ptx)); // SITE: unknown
}

void sometimesTheCallers(nvrtcProgram prog, char *ptx) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  if (!ptx)
    ptx = static_cast<char *>(std::malloc(size));
  nvrtcGetPTX(prog, ptx); // SITE: unknown
}

void afterAHeader(nvrtcProgram prog) {
  size_t size;
  nvrtcGetCUBINSize(prog, &size);
  auto *roomy = static_cast<size_t *>(std::malloc(sizeof(size_t) + size));
  nvrtcGetCUBIN(prog, reinterpret_cast<char *>(roomy + 1)); // SITE: safe
  auto *tight = static_cast<size_t *>(std::malloc(1 + size));
  nvrtcGetCUBIN(prog, reinterpret_cast<char *>(tight + 1)); // FINDING: less room
}

void narrowed(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  const unsigned short length = size;
  std::vector<char> ptx(length);
  nvrtcGetPTX(prog, ptx.data()); // SITE: unknown
}

std::vector<char> movedFrom(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  std::vector<char> kept = std::move(ptx);
  nvrtcGetPTX(prog, ptx.data());  // SITE: unknown
  nvrtcGetPTX(prog, kept.data()); // SITE: safe
  return kept;
}
