// SOURCE: ptx
// REQUIRES: gpu
// WAKE: error overflow
#include "Harness.h"
#include <iostream>
#include <vector>

int build(const Job *job) {
  std::vector<char> log(8192);
  size_t size = log.size();
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER,
                         CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log.data(), &size};
  CUmodule module;
  if (cuModuleLoadDataEx(&module, job->Source, 2, keys, values) !=
      CUDA_SUCCESS) {
    std::cout << log.data() << '\n';
    return 1;
  }
  useModule(module);
  return 0;
}
