#include <nvPTXCompiler.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

char *status_dropped(nvrtcProgram prog) {
  size_t size;
  nvrtcCompileProgram(prog, 0, NULL); // NOTE: this status is dropped
  CHECK(nvrtcGetPTXSize(prog, &size));
  char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, ptx)); // FINDING: status was not checked
  // NO-FIX:
  return ptx;
}

char *size_tested(nvrtcProgram prog) {
  size_t size;
  nvrtcCompileProgram(prog, 0, NULL);
  CHECK(nvrtcGetPTXSize(prog, &size));
  if (size <= 1)
    return NULL;
  char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, ptx));
  return ptx;
}

char *size_tested_against_zero(nvrtcProgram prog) {
  size_t size;
  nvrtcCompileProgram(prog, 0, NULL);
  CHECK(nvrtcGetPTXSize(prog, &size));
  if (size == 0)
    return NULL;
  char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, ptx)); // FINDING: status was not checked
  return ptx;
}

nvrtcResult status_returned(nvrtcProgram prog, char **ptx) {
  size_t size;
  nvrtcResult status = nvrtcCompileProgram(prog, 0, NULL);
  CHECK(nvrtcGetPTXSize(prog, &size));
  *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, *ptx));
  return status;
}

char *ptx_after_lto(nvrtcProgram prog) {
  const char *options[] = {"-dlto"}; // NOTE: the option is written here
  size_t size;
  CHECK(nvrtcCompileProgram(prog, 1, options));
  CHECK(nvrtcGetPTXSize(prog, &size));
  char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, ptx)); // FINDING: fetch the LTO IR instead
  return ptx;
}

char *cubin_of_formatted_target(nvrtcProgram prog, int arch) {
  char flag[32];
  snprintf(flag, sizeof flag, "-arch=compute_%d", arch);
  const char *options[] = {flag};
  size_t size;
  CHECK(nvrtcCompileProgram(prog, 1, options));
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *cubin = malloc(size);
  CHECK(nvrtcGetCUBIN(prog, cubin)); // FINDING: a virtual architecture
  return cubin;
}

void *query_fails_in_its_place(nvPTXCompilerHandle compiler) {
  size_t size;
  nvPTXCompilerCompile(compiler, 0, NULL);
  CHECK(nvPTXCompilerGetCompiledProgramSize(compiler, &size));
  void *cubin = malloc(size);
  CHECK(nvPTXCompilerGetCompiledProgram(compiler, cubin));
  return cubin;
}
