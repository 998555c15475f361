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
