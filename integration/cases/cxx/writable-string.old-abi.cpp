// FLAGS: -D_GLIBCXX_USE_CXX11_ABI=0
// WAKE: warning,error lost-log
#include "Harness.h"
#include <iostream>
#include <string>

void printLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 1) {
    const std::string blank(size, '\0');
    std::string log = blank;
    CHECK(nvrtcGetProgramLog(prog, (char *)log.c_str()));
    if (log != blank)
      std::cout << log.c_str();
  }
}
