#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void whole_size_to_file(nvrtcProgram prog, const char *path) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  char *ptx = malloc(size);
  // CHECK-FIXES: char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, ptx)); // NOTE: terminator and all
  FILE *file = fopen(path, "w");
  fwrite(ptx, 1, size, file); // FINDING: written to a file with its terminator
  // CHECK-FIXES: fwrite(ptx, 1, size - 1, file);
  fclose(file);
  free(ptx);
}

void count_is_compared(nvrtcProgram prog, const char *path) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, ptx));
  FILE *file = fopen(path, "w");
  if (fwrite(ptx, 1, size, file) != size) // FINDING: written to a file
    // NO-FIX:
    abort();
  fclose(file);
  free(ptx);
}

void text_only(nvrtcProgram prog, const char *path) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, ptx));
  FILE *file = fopen(path, "w");
  fwrite(ptx, 1, size - 1, file);
  fputs(ptx, file);
  fclose(file);
  free(ptx);
}

void binary_to_file(nvrtcProgram prog, const char *path) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *cubin = malloc(size);
  CHECK(nvrtcGetCUBIN(prog, cubin));
  FILE *file = fopen(path, "wb");
  fwrite(cubin, 1, size, file);
  fclose(file);
  free(cubin);
}
