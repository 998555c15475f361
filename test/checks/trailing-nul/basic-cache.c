#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

void store(nvrtcProgram prog, const char *path) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = malloc(size);
  nvrtcGetPTX(prog, ptx);
  FILE *file = fopen(path, "wb");
  fwrite(ptx, 1, size, file); // STRICT: written to a file
  // NO-FIX:
  fclose(file);
  free(ptx);
}

void load(CUmodule *module, FILE *file, size_t size) {
  char *image = malloc(size);
  if (fread(image, 1, size, file) == size)
    cuModuleLoadData(module, image);
  free(image);
}
