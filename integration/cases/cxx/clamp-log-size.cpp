// SOURCE: ptx
// REQUIRES: gpu
// WAKE: error,long-log overflow
#include "Harness.h"
#include <iostream>
#include <vector>

int build(const Job *job) {
  std::vector<char> log(1024);
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER,
                         CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log.data(), reinterpret_cast<void *>(8192)};
  CUmodule module;
  if (cuModuleLoadDataEx(&module, job->Source, 2, keys, values) !=
      CUDA_SUCCESS) {
    std::cout << log.data() << '\n';
    return 1;
  }
  useModule(module);
  return 0;
}
