#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

const char *name_returned(nvrtcProgram prog) {
  const char *name;
  CHECK(nvrtcGetLoweredName(prog, "k<int>", &name));
  nvrtcDestroyProgram(&prog); // FINDING: the lowered name is left to the caller
  // NO-FIX:
  return name;
}

char *name_duplicated(nvrtcProgram prog) {
  const char *name;
  CHECK(nvrtcGetLoweredName(prog, "k<int>", &name));
  char *copy = strdup(name);
  nvrtcDestroyProgram(&prog);
  return copy;
}

CUresult image_after_destroy(CUlinkState link, CUmodule *module) {
  void *image;
  size_t size;
  CHECK(cuLinkComplete(link, &image, &size));
  CHECK(cuLinkDestroy(link));
  return cuModuleLoadData(module, image); // FINDING: the linked image is used after
}

void image_before_destroy(CUlinkState link, CUmodule *module) {
  void *image;
  size_t size;
  CHECK(cuLinkComplete(link, &image, &size));
  CHECK(cuModuleLoadData(module, image));
  CHECK(cuLinkDestroy(link));
}

nvrtcResult option_of_inner_block(nvrtcProgram prog, int arch) {
  const char *options[1] = {"-arch=sm_80"};
  if (arch) {
    char flag[32];
    snprintf(flag, sizeof flag, "-arch=sm_%d", arch);
    options[0] = flag;
  }
  return nvrtcCompileProgram(prog, 1, options); // FINDING: storage that is gone
}

void log_freed_early(const char *path) {
  char *log = malloc(4096);
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)4096};
  CUlinkState link;
  CHECK(cuLinkCreate(2, keys, values, &link));
  free(log); // NOTE: its life ends here
  CHECK(cuLinkAddFile(link, CU_JIT_INPUT_CUBIN, path, 0, NULL, NULL)); // FINDING: given to cuLinkCreate
  CHECK(cuLinkDestroy(link));
}
