// A fix must suit the builds that this parse does not see.
#include <cstdio>
#include <nvrtc.h>

void measuredInAnotherArm(nvrtcProgram prog) {
  char ptx[4096];
  nvrtcGetPTX(prog, ptx); // FINDING:
  // NO-FIX:
#ifdef DUMP
  fwrite(ptx, 1, sizeof ptx, stdout);
#endif
}
