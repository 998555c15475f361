// SOURCE: nvvm
// WAKE: clean empty-log "libNVVM: \n"
#include "Harness.h"
#include <iostream>
#include <vector>

int build(const Job *job) {
  nvvmProgram prog;
  CHECK(nvvmCreateProgram(&prog));
  CHECK(nvvmAddModuleToProgram(prog, job->Source, job->SourceSize, job->Name));
  const char *options[] = {job->VirtualArch};
  const nvvmResult status = nvvmCompileProgram(prog, 1, options);
  size_t size;
  CHECK(nvvmGetProgramLogSize(prog, &size));
  if (size) {
    std::vector<char> log(size);
    CHECK(nvvmGetProgramLog(prog, log.data()));
    std::cout << "libNVVM: " << log.data() << '\n';
  }
  const int failed = status != NVVM_SUCCESS || finishNvvm(prog, status);
  CHECK(nvvmDestroyProgram(&prog));
  return failed;
}
