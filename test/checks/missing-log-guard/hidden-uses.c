// A fix must suit the builds that this parse does not see.
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#define TRACE(...)

void droppedByMacro(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  char log[size];
  nvrtcGetProgramLog(prog, log); // FINDING:
  // NO-FIX:
  puts(log);
  TRACE("%s", log);
}

void usedInAnotherArm(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  char log[size];
  nvrtcGetProgramLog(prog, log); // FINDING:
  // NO-FIX:
  puts(log);
#ifdef VERBOSE
  fputs(log, stderr);
#endif
}

void namedInText(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  char log[size];
  // CHECK-FIXES: if (size > 1) {
  nvrtcGetProgramLog(prog, log); // FINDING:
  puts(log);
  puts("end of log"); // The log is shown above.
}
