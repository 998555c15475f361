// WAKE: clean,warning stray-nul
#include "Harness.h"
#include <fstream>
#include <vector>

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::vector<char> ptx(size);
  CHECK(nvrtcGetPTX(prog, ptx.data()));
  std::ofstream cache("cache.ptx", std::ios::binary);
  cache.write(ptx.data(), ptx.size());
  cache.close();
  useFile("cache.ptx");
}
