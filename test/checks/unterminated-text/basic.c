#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

static const char embedded[] = {'.', 'v', 'e', 'r', 's', 'i', 'o', 'n', ' ', '7', '.', '0', '\n'};
// CHECK-FIXES: '0', '\n', 0};
static const char terminated[] = {'.', 'v', 'e', 'r', 's', 'i', 'o', 'n', ' ', '7', '.', '0', 0};
static const unsigned char elf[] = {0x7f, 0x45, 0x4c, 0x46, 0x02, 0x01};

void embedded_images(CUmodule *modules) {
  cuModuleLoadData(&modules[0], embedded); // FINDING: 'embedded' has no terminator
  cuModuleLoadData(&modules[1], terminated);
  cuModuleLoadData(&modules[2], elf);
}

void source_from_file(nvrtcProgram *prog, FILE *file, size_t size) {
  char *source = malloc(size);
  // CHECK-FIXES: char *source = calloc(size + 1, 1);
  if (fread(source, 1, size, file) != size)
    abort();
  nvrtcCreateProgram(prog, source, "k.cu", 0, NULL, NULL); // FINDING: add a zero byte
  free(source);
}

void source_terminated(nvrtcProgram *prog, FILE *file, size_t size) {
  char *source = malloc(size + 1);
  source[fread(source, 1, size, file)] = '\0';
  nvrtcCreateProgram(prog, source, "k.cu", 0, NULL, NULL);
  free(source);
}

void source_in_cleared_block(nvrtcProgram *prog, FILE *file, size_t size) {
  char *source = calloc(size + 1, 1);
  fread(source, 1, size, file);
  nvrtcCreateProgram(prog, source, "k.cu", 0, NULL, NULL);
  free(source);
}

void ptx_with_its_size(CUlinkState link, FILE *file, size_t size) {
  char *ptx = malloc(size);
  fread(ptx, 1, size, file);
  cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx, size, "k", 0, NULL, NULL); // FINDING: whatever size it is given
  free(ptx);
}

void cubin_with_its_size(CUlinkState link, FILE *file, size_t size) {
  char *cubin = malloc(size);
  fread(cubin, 1, size, file);
  cuLinkAddData(link, CU_JIT_INPUT_CUBIN, cubin, size, "k", 0, NULL, NULL);
  free(cubin);
}
