// SOURCE: ptx
// REQUIRES: gpu
// WAKE: error overflow
#include "Harness.h"

static CUresult load(CUmodule *module, const char *ptx) {
  char log[8192] = "";
  unsigned size = sizeof log;
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER,
                         CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, &size};
  const CUresult status = cuModuleLoadDataEx(module, ptx, 2, keys, values);
  fputs(log, stdout);
  return status;
}

int build(const struct Job *job) {
  CUmodule module;
  if (load(&module, job->Source) != CUDA_SUCCESS)
    return 1;
  useModule(module);
  return 0;
}
