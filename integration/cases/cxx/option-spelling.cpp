// SOURCE: nvvm
// WAKE: debug rejected
#include "Harness.h"
#include <vector>

int build(const Job *job) {
  nvvmProgram prog;
  CHECK(nvvmCreateProgram(&prog));
  CHECK(nvvmAddModuleToProgram(prog, job->Source, job->SourceSize, job->Name));
  std::vector<const char *> options = {job->VirtualArch};
  if (job->Debug)
    options.push_back("--opt=0");
  const nvvmResult status =
      nvvmCompileProgram(prog, options.size(), options.data());
  const int failed = finishNvvm(prog, status);
  CHECK(nvvmDestroyProgram(&prog));
  return failed;
}
