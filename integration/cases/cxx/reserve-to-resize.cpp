// WAKE: warning,error lost-log
#include "Harness.h"
#include <iostream>
#include <string>

void printLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 1) {
    std::string log;
    log.reserve(size);
    CHECK(nvrtcGetProgramLog(prog, log.data()));
    std::cout << log;
  }
}
