// OPTIONS: -dlto
// WAKE: clean,warning overflow
#include "Harness.h"
#include <vector>

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::vector<char> ir(size);
  CHECK(nvrtcGetLTOIR(prog, ir.data()));
  useCode(ir.data(), ir.size());
}
