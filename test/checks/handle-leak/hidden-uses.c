// A fix must suit the builds that this parse does not see.
#include <cuda.h>

#define WHEN_TIDY(call)

void destroyedByMacro(void) {
  CUlinkState state;
  cuLinkCreate(0, NULL, NULL, &state); // FINDING:
  // NO-FIX:
  WHEN_TIDY(cuLinkDestroy(state));
}

void usedInAnotherArm(void) {
  CUlinkState state;
  cuLinkCreate(0, NULL, NULL, &state); // FINDING:
  // NO-FIX:
#ifdef VERBOSE
  describe(state);
#endif
}
