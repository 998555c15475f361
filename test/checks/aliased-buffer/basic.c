#include <cuda.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>

static char shared[65536];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

CUresult one_buffer_for_both_logs(CUmodule *module, const char *ptx) {
  char log[4096];
  CUjit_option keys[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
                         CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)sizeof log, log, (void *)sizeof log};
  return cuModuleLoadDataEx(module, ptx, 4, keys, values); // FINDING: both the info log and the error log
}

CUresult half_for_each_log(CUmodule *module, const char *ptx) {
  char log[4096];
  CUjit_option keys[] = {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES,
                         CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)2048, log + 2048, (void *)2048};
  return cuModuleLoadDataEx(module, ptx, 4, keys, values);
}

void global_without_lock(nvrtcProgram prog) {
  nvrtcGetPTX(prog, shared); // FINDING: written without a lock
  puts(shared);
}

void global_under_lock(nvrtcProgram prog) {
  pthread_mutex_lock(&lock);
  nvrtcGetPTX(prog, shared);
  puts(shared);
  pthread_mutex_unlock(&lock);
}
