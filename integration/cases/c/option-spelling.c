// SOURCE: nvvm
// WAKE: debug rejected
#include "Harness.h"

int build(const struct Job *job) {
  nvvmProgram prog;
  CHECK(nvvmCreateProgram(&prog));
  CHECK(nvvmAddModuleToProgram(prog, job->Source, job->SourceSize, job->Name));
  const char *options[] = {job->VirtualArch, "--opt=0"};
  const nvvmResult status =
      nvvmCompileProgram(prog, job->Debug ? 2 : 1, options);
  const int failed = finishNvvm(prog, status);
  CHECK(nvvmDestroyProgram(&prog));
  return failed;
}
