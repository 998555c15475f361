// WAKE: debug overflow
#include "Harness.h"
#include <vector>

int build(const Job *job) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, job->Source, job->Name, 0, nullptr, nullptr));
  const std::vector<const char *> options = {job->Arch, "-lineinfo"};
  nvrtcResult status;
  if (job->Debug)
    status = nvrtcCompileProgram(prog, 3, options.data());
  else
    status = nvrtcCompileProgram(prog, 1, &job->Arch);
  const int failed = finishNvrtc(prog, status);
  CHECK(nvrtcDestroyProgram(&prog));
  return failed;
}
