// WAKE: clean empty-log "compiler says: \n"
#include "Harness.h"
#include <iostream>

void printLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  char *log = new char[size];
  CHECK(nvrtcGetProgramLog(prog, log));
  std::cout << "compiler says: " << log << '\n';
  delete[] log;
}
