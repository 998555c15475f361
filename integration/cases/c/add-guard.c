// WAKE: clean empty-log "compiler says: \n"
#include "Harness.h"

void printLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  char *log = malloc(size);
  if (!log)
    abort();
  CHECK(nvrtcGetProgramLog(prog, log));
  printf("compiler says: %s\n", log);
  free(log);
}
