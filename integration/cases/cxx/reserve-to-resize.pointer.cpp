// HARMLESS: the bytes land in reserved storage and are read through data()
// OPTIONS: -dlto
#include "Harness.h"
#include <vector>

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetLTOIRSize(prog, &size));
  std::vector<char> ir;
  ir.reserve(size);
  CHECK(nvrtcGetLTOIR(prog, ir.data()));
  useCode(ir.data(), size);
}
