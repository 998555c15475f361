// WAKE: long-ptx overflow
#include "Harness.h"
#include <string>

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  std::string ptx(size, '\0');
  CHECK(nvrtcGetPTX(prog, &ptx[0]));
  useText(ptx.c_str());
}
