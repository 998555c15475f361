#include <nvJitLink.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

void greater_than_zero(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size); // NOTE: the size is 1
  if (size > 0) {
    // CHECK-FIXES: if (size > 1) {
    char *log = malloc(size);
    nvrtcGetProgramLog(prog, log); // FINDING: an empty log has size 1
    printf("warning: %s\n", log);
    free(log);
  }
}

void tested_at_the_print(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  char *log = malloc(size);
  nvrtcGetProgramLog(prog, log);
  if (log[0] != '\0')
    printf("warning: %s\n", log);
  free(log);
}

char *only_handed_back(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  char *log = malloc(size);
  nvrtcGetProgramLog(prog, log); // STRICT: an empty log has size 1
  return log;
}

void zero_is_right_for_the_linker(nvJitLinkHandle linker) {
  size_t size;
  nvJitLinkGetInfoLogSize(linker, &size);
  if (size > 0) {
    char *log = calloc(size + 1, 1);
    nvJitLinkGetInfoLog(linker, log);
    puts(log);
    free(log);
  }
}
