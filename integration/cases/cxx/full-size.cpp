// WAKE: clean,warning truncated
#include "Harness.h"
#include <string>
#include <vector>

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  std::vector<char> buffer(size);
  CHECK(nvrtcGetCUBIN(prog, buffer.data()));
  const std::string cubin(buffer.data());
  useCode(cubin.data(), cubin.size());
}
