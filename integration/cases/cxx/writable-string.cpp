// HARMLESS: libstdc++'s default string does not share its bytes
#include "Harness.h"
#include <string>

void fetchCode(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  const std::string cubin(size, '\0');
  CHECK(nvrtcGetCUBIN(prog, const_cast<char *>(cubin.c_str())));
  useCode(cubin.data(), cubin.size());
}
