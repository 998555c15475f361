// COMMAND-ONLY: NVIDIA's wheels lack what the runtime's header includes.
#include <cuda_runtime_api.h>

cudaError_t load(cudaLibrary_t *library, const void *ptx, char *log, size_t size) {
  enum cudaJitOption keys[] = {cudaJitErrorLogBuffer, cudaJitErrorLogBufferSizeBytes};
  void *values[] = {log, &size};
  return cudaLibraryLoadData(library, ptx, keys, values, 2, 0, 0, 0); // FINDING: a log size option
}
