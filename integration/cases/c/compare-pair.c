// WAKE: debug rejected
#include "Harness.h"

int build(const struct Job *job) {
  int major, minor;
  CHECK(nvrtcVersion(&major, &minor));
  // No release has this minor number, so every one takes the wrong way.
  const int recent = major >= 10 && minor >= 10;
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, job->Source, job->Name, 0, NULL, NULL));
  const char *options[] = {job->Arch, recent ? "-lineinfo" : "-arch=sm_30"};
  const nvrtcResult status =
      nvrtcCompileProgram(prog, job->Debug ? 2 : 1, options);
  const int failed = finishNvrtc(prog, status);
  CHECK(nvrtcDestroyProgram(&prog));
  return failed;
}
