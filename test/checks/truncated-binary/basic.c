#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void measured_with_strlen(nvrtcProgram prog, FILE *file) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *cubin = malloc(size);
  CHECK(nvrtcGetCUBIN(prog, cubin)); // NOTE: it is fetched here
  fwrite(cubin, 1, strlen(cubin), file); // FINDING: at its first zero byte
  // CHECK-FIXES: fwrite(cubin, 1, size, file);
  free(cubin);
}

void printed(nvrtcProgram prog, FILE *file) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *cubin = malloc(size);
  CHECK(nvrtcGetCUBIN(prog, cubin));
  fprintf(file, "%s", cubin); // FINDING: at its first zero byte
  // NO-FIX:
  free(cubin);
}

void last_byte_dropped(nvrtcProgram prog, FILE *file) {
  size_t size;
  CHECK(nvrtcGetLTOIRSize(prog, &size));
  char *ir = malloc(size);
  CHECK(nvrtcGetLTOIR(prog, ir));
  fwrite(ir, 1, size - 1, file); // FINDING: its last byte is data
  // CHECK-FIXES: fwrite(ir, 1, size, file);
  free(ir);
}

void loaded_by_pointer(nvrtcProgram prog, CUmodule *module) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *cubin = malloc(size);
  CHECK(nvrtcGetCUBIN(prog, cubin));
  printf("image at %p\n", cubin);
  CHECK(cuModuleLoadData(module, cubin));
  free(cubin);
}
