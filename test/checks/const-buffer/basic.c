#include <nvrtc.h>
#include <stdlib.h>

static const char reserved[4096];

void string_literal(nvrtcProgram prog) {
  char *ptx = "                                "; // NOTE: is made here
  nvrtcGetPTX(prog, ptx); // FINDING: is a string literal
  // NO-FIX:
}

void const_array(nvrtcProgram prog) {
  nvrtcGetPTX(prog, (char *)reserved); // FINDING: 'reserved' is const
}

void array_filled_from_literal(nvrtcProgram prog) {
  char ptx[4096] = "";
  nvrtcGetPTX(prog, ptx);
}

const char *const_pointer_to_heap(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  const char *ptx = malloc(size);
  nvrtcGetPTX(prog, (char *)ptx); // SITE: safe
  return ptx;
}
