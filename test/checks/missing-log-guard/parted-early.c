#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

void shown_if_full(nvrtcProgram program) {
  char none[1] = "";
  size_t size;
  nvrtcGetProgramLogSize(program, &size);
  char *log = size > 1 ? malloc(size) : none;
  nvrtcGetProgramLog(program, log);
  if (size > 1) {
    puts(log);
    free(log);
  }
}

void always_shown(nvrtcProgram program) {
  char none[1] = "";
  size_t size;
  nvrtcGetProgramLogSize(program, &size);
  char *log = size > 1 ? malloc(size) : none;
  nvrtcGetProgramLog(program, log); // FINDING: an empty log has size 1
  puts(log);
}
