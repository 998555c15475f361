// COMMAND-ONLY: ROCm's headers are not installed.
#include <hip/hiprtc.h>
#include <stdio.h>
#include <stdlib.h>

void show(hiprtcProgram prog) {
  char *log = (char *)malloc(4096);
  hiprtcGetProgramLog(prog, log); // FINDING: holds 4096 bytes
  // CHECK-FIXES: char *log = (char *)calloc(log_size + 1, 1);
  puts(log);
  free(log);
}
