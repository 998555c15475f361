#include <nvFatbin.h>
#include <nvrtc.h>
#include <stdlib.h>

void *sized_before_an_input(nvFatbinHandle fatbin, const void *cubin, size_t length) {
  size_t early = 0, late = 0;
  nvFatbinSize(fatbin, &early);
  void *image = malloc(early);
  nvFatbinAddCubin(fatbin, cubin, length, "90", "k");
  nvFatbinSize(fatbin, &late);
  nvFatbinGet(fatbin, image); // SITE: unknown
  return image;
}

void *sized_after_each_input(nvFatbinHandle fatbin, const void **cubins, size_t length, int count) {
  void *image = NULL;
  for (int i = 0; i < count; ++i) {
    size_t size = 0;
    nvFatbinAddCubin(fatbin, cubins[i], length, "90", "k");
    nvFatbinSize(fatbin, &size);
    free(image);
    image = malloc(size);
    nvFatbinGet(fatbin, image); // SITE: safe
  }
  return image;
}

char *halved(nvrtcProgram program) {
  size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  char *ptx = malloc(size / 2);
  nvrtcGetPTX(program, ptx); // FINDING: has less room than the reported size
  return ptx;
}
