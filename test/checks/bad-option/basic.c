#include <cuda.h>
#include <nvrtc.h>
#include <nvvm.h>

nvrtcResult count_past_the_array(nvrtcProgram prog) {
  const char *options[] = {"--std=c++17", "--fmad=false"}; // NOTE: the list is made here
  return nvrtcCompileProgram(prog, 3, options); // FINDING: reads past its end
  // CHECK-FIXES: return nvrtcCompileProgram(prog, 2, options);
}

nvrtcResult count_in_bytes(nvrtcProgram prog) {
  const char *options[] = {"--std=c++17"};
  return nvrtcCompileProgram(prog, sizeof options, options); // FINDING: the count is larger
}

nvrtcResult count_of_elements(nvrtcProgram prog) {
  const char *options[] = {"--std=c++17", "--fmad=false"};
  return nvrtcCompileProgram(prog, sizeof options / sizeof *options, options);
}

nvrtcResult address_of_one(nvrtcProgram prog, const char *option) {
  return nvrtcCompileProgram(prog, 1, &option);
}

nvrtcResult last_option_switched_off(nvrtcProgram prog, int verbose) {
  const char *options[] = {"--std=c++17", "--ptxas-options=-v"};
  return nvrtcCompileProgram(prog, verbose ? 2 : 1, options);
}

nvrtcResult last_option_forgotten(nvrtcProgram prog) {
  const char *options[] = {"--std=c++17", "--fmad=false"};
  return nvrtcCompileProgram(prog, 1, options); // STRICT: the count is smaller
}

nvrtcResult closing_null(nvrtcProgram prog) {
  const char *options[] = {"--std=c++17", NULL};
  return nvrtcCompileProgram(prog, 1, options);
}

nvrtcResult too_few_names(nvrtcProgram *prog, const char *source, const char *a, const char *b) {
  const char *headers[] = {a, b};
  const char *names[] = {"a.h"};
  return nvrtcCreateProgram(prog, source, "k.cu", 2, headers, names); // FINDING: larger than 'names'
  // NO-FIX:
}

CUresult registers_by_address(CUmodule *module, const char *ptx) {
  unsigned registers = 32;
  CUjit_option keys[] = {CU_JIT_MAX_REGISTERS};
  void *values[] = {&registers};
  return cuModuleLoadDataEx(module, ptx, 1, keys, values); // FINDING: a numeric option
}

void size_slot_reused(CUmodule *modules, const char *first, const char *second) {
  char log[4096];
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  cuModuleLoadDataEx(&modules[0], first, 2, keys, values); // NOTE: overwrites the size
  cuModuleLoadDataEx(&modules[1], second, 2, keys, values); // FINDING: set the size again
}

void size_slot_reset(CUmodule *modules, const char **images, int count) {
  char log[4096];
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[2] = {log};
  for (int i = 0; i < count; ++i) {
    values[1] = (void *)sizeof log;
    cuModuleLoadDataEx(&modules[i], images[i], 2, keys, values);
  }
}

nvvmResult two_dashes(nvvmProgram prog) {
  const char *options[] = {"-arch=compute_80", "--ftz=1"};
  // CHECK-FIXES: {"-arch=compute_80", "-ftz=1"};
  return nvvmCompileProgram(prog, 2, options); // FINDING: use one dash
}
