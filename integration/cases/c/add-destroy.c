// WAKE: error leak
#include "Harness.h"

static void showLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 1) {
    char *log = malloc(size);
    if (!log)
      abort();
    CHECK(nvrtcGetProgramLog(prog, log));
    fputs(log, stdout);
    free(log);
  }
}

int build(const struct Job *job) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, job->Source, job->Name, 0, NULL, NULL));
  const nvrtcResult status = nvrtcCompileProgram(prog, 1, &job->Arch);
  showLog(prog);
  if (status != NVRTC_SUCCESS) {
    return 1;
  }
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *cubin = malloc(size);
  if (!cubin)
    abort();
  CHECK(nvrtcGetCUBIN(prog, cubin));
  CHECK(nvrtcDestroyProgram(&prog));
  useCode(cubin, size);
  free(cubin);
  return 0;
}
