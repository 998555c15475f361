// SOURCE: ptx
// REQUIRES: gpu
// WAKE: error,long-log overflow
#include "Harness.h"

int build(const struct Job *job) {
  char log[1024] = "";
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER,
                         CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)8192};
  CUmodule module;
  if (cuModuleLoadDataEx(&module, job->Source, 2, keys, values) !=
      CUDA_SUCCESS) {
    puts(log);
    return 1;
  }
  useModule(module);
  return 0;
}
