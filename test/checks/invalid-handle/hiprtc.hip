#include <hip/hiprtc.h>

size_t never_created() {
  hiprtcProgram prog = nullptr;
  size_t size = 0;
  hiprtcGetCodeSize(prog, &size); // FINDING: so hiprtcGetCodeSize crashes
  return size;
}

void null_linker(void **image, size_t *size) {
  hiprtcLinkState state = nullptr;
  hiprtcLinkComplete(state, image, size); // FINDING: can only fail
}
