// WAKE: debug overflow
#include "Harness.h"

int build(const struct Job *job) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, job->Source, job->Name, 0, NULL, NULL));
  nvrtcResult status;
  if (job->Debug) {
    const char *options[] = {job->Arch, "-lineinfo"};
    status = nvrtcCompileProgram(prog, 3, options);
  } else {
    status = nvrtcCompileProgram(prog, 1, &job->Arch);
  }
  const int failed = finishNvrtc(prog, status);
  CHECK(nvrtcDestroyProgram(&prog));
  return failed;
}
