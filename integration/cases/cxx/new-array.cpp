// WAKE: warning,error overflow
#include "Harness.h"
#include <iostream>

void printLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 1) {
    char *log = new char(size);
    CHECK(nvrtcGetProgramLog(prog, log));
    std::cout << log;
    delete log;
  }
}
