#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void report_failure(nvrtcProgram prog);

static void show_log(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 1) {
    char *log = malloc(size);
    CHECK(nvrtcGetProgramLog(prog, log));
    fputs(log, stderr);
    free(log);
  }
}

void log_only_after_success(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  CHECK(nvrtcCompileProgram(prog, 0, NULL)); // FINDING: its log is never read
  // NOTE: the process ends here
  // NO-FIX:
  show_log(prog);
  nvrtcDestroyProgram(&prog);
}

void log_before_the_status(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  nvrtcResult status = nvrtcCompileProgram(prog, 0, NULL);
  show_log(prog);
  CHECK(status);
  nvrtcDestroyProgram(&prog);
}

int log_on_request(const char *source, int verbose) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  nvrtcResult status = nvrtcCompileProgram(prog, 0, NULL);
  if (status != NVRTC_SUCCESS && verbose)
    show_log(prog);
  nvrtcDestroyProgram(&prog);
  return status;
}

void reporter_out_of_view(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  if (nvrtcCompileProgram(prog, 0, NULL) != NVRTC_SUCCESS)
    report_failure(prog);
  nvrtcDestroyProgram(&prog);
}

int caller_holds_the_program(nvrtcProgram prog) {
  if (nvrtcCompileProgram(prog, 0, NULL) != NVRTC_SUCCESS)
    return -1;
  return 0;
}

int probe(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  if (nvrtcCompileProgram(prog, 0, NULL) != NVRTC_SUCCESS) { // STRICT:
    nvrtcDestroyProgram(&prog);
    return 0;
  }
  nvrtcDestroyProgram(&prog);
  return 1;
}

void link_aborts(nvJitLinkHandle linker) {
  CHECK(nvJitLinkComplete(linker)); // FINDING: when nvJitLinkComplete fails
}

CUresult load_without_log(CUmodule *module, const char *ptx) {
  return cuModuleLoadData(module, ptx); // STRICT: CU_JIT_ERROR_LOG_BUFFER
}

void load_with_log(CUmodule *module, const char *ptx) {
  char why[4096] = "";
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {why, (void *)sizeof why};
  if (cuModuleLoadDataEx(module, ptx, 2, keys, values) != CUDA_SUCCESS)
    fputs(why, stderr);
}

void load_of_binary(nvrtcProgram prog, CUmodule *module) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *cubin = malloc(size);
  CHECK(nvrtcGetCUBIN(prog, cubin));
  CHECK(cuModuleLoadData(module, cubin));
  free(cubin);
}
