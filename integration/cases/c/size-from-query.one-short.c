// WAKE: warning,error overflow
#include "Harness.h"

void printLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size <= 1)
    return;
  char *log = malloc(size - 1);
  if (!log)
    abort();
  CHECK(nvrtcGetProgramLog(prog, log));
  fputs(log, stdout);
  free(log);
}
