#include <nvrtc.h>
#include <stdlib.h>

void each_into_the_largest(nvrtcProgram *programs, int count) {
  size_t largest = 1;
  for (int i = 0; i < count; ++i) {
    size_t size;
    if (nvrtcGetPTXSize(programs[i], &size))
      return;
    if (size > largest)
      largest = size;
  }
  char *text = malloc(largest);
  for (int i = 0; i < count; ++i)
    nvrtcGetPTX(programs[i], text); // SITE: unknown
  free(text);
}

void another_was_measured(nvrtcProgram first, nvrtcProgram second) {
  char text[64];
  size_t size;
  if (nvrtcGetPTXSize(first, &size) == NVRTC_SUCCESS && size <= sizeof text)
    nvrtcGetPTX(second, text); // FINDING: holds 64 bytes
}
