#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

void neverSet(CUlinkState state, FILE *file, size_t size) {
  char *ptx = malloc(size + 1);
  fread(ptx, 1, size, file);
  cuLinkAddData(state, CU_JIT_INPUT_PTX, ptx, size + 1, "k", 0, NULL, NULL); // FINDING: no terminator
  // NO-FIX:
}

void setBefore(CUlinkState state, FILE *file, size_t size) {
  char *ptx = malloc(size + 1);
  ptx[size] = 0;
  fread(ptx, 1, size, file);
  cuLinkAddData(state, CU_JIT_INPUT_PTX, ptx, size + 1, "k", 0, NULL, NULL);
}

void setAfter(CUlinkState state, FILE *file, size_t size) {
  char *ptx = malloc(size + 1);
  ptx[fread(ptx, 1, size, file)] = 0;
  cuLinkAddData(state, CU_JIT_INPUT_PTX, ptx, size + 1, "k", 0, NULL, NULL);
}

void cleared(CUlinkState state, FILE *file, size_t size) {
  char *ptx = calloc(size + 1, 1);
  fread(ptx, 1, size, file);
  cuLinkAddData(state, CU_JIT_INPUT_PTX, ptx, size + 1, "k", 0, NULL, NULL);
}
