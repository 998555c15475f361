// WAKE: long-log overflow
#include "Harness.h"

void printLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 1) {
    char log[2048];
    CHECK(nvrtcGetProgramLog(prog, log));
    printf("%s\n", log);
  }
}
