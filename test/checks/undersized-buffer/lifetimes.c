#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void recompile(void);

void pointerOutlastsLastUse(nvrtcProgram prog) {
  char ptx[1024];
  nvrtcGetPTX(prog, ptx); // FINDING:
  char *entry = strstr(ptx, ".entry");
  puts(entry);
  // CHECK-FIXES: puts(entry);
  // CHECK-FIXES-NEXT: free(ptx);
}

void fetchedOnlySometimes(nvrtcProgram prog, int compiled) {
  char ptx[1024] = "";
  if (compiled)
    nvrtcGetPTX(prog, ptx); // FINDING:
  // NO-FIX:
  puts(ptx);
}

void sizeMayChangeAfterAllocation(nvrtcProgram prog) {
  char *ptx = malloc(1024);
  recompile();
  nvrtcGetPTX(prog, ptx); // FINDING:
  // NO-FIX:
  free(ptx);
}

int readThroughEndPointer(nvrtcProgram prog) {
  char *end;
  char ptx[1024];
  nvrtcGetPTX(prog, ptx); // FINDING:
  strtol(ptx, &end, 10);
  return *end;
  // CHECK-FIXES: int result = *end;
  // CHECK-FIXES-NEXT: free(ptx);
}
