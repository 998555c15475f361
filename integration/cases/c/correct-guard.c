// WAKE: clean empty-log "warning: \n"
#include "Harness.h"

void printLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 0) {
    char *log = malloc(size);
    if (!log)
      abort();
    CHECK(nvrtcGetProgramLog(prog, log));
    printf("warning: %s\n", log);
    free(log);
  }
}
