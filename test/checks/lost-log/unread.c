#include <cuda.h>
#include <nvrtc.h>
#include <stdio.h>

void status_dropped(const char *source, char *ptx) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, "k.cu", 0, 0, 0);
  nvrtcCompileProgram(prog, 0, 0); // FINDING: is dropped and its log is never read
  nvrtcGetPTX(prog, ptx);
  nvrtcDestroyProgram(&prog);
}

int driver_log_unread(CUmodule *module, const char *ptx) {
  char log[256];
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log}; // NOTE: the log's buffer is given here
  if (cuModuleLoadDataEx(module, ptx, 2, keys, values) != CUDA_SUCCESS) // FINDING: fills the error log
    return -1;
  return 0;
}

int driver_log_shown(CUmodule *module, const char *ptx) {
  char log[256];
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log};
  if (cuModuleLoadDataEx(module, ptx, 2, keys, values) == CUDA_SUCCESS)
    return 0;
  fprintf(stderr, "%.200s\n", (char *)values[0]);
  return -1;
}
