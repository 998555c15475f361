// WAKE: long-log overflow
#include "Harness.h"
#include <algorithm>
#include <iostream>
#include <vector>

void printLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 1) {
    std::vector<char> log(std::min<size_t>(size, 2048));
    CHECK(nvrtcGetProgramLog(prog, log.data()));
    std::cout << log.data();
  }
}
