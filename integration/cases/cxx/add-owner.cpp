// WAKE: clean,warning,error leak
#include "Harness.h"
#include <iostream>
#include <vector>

int build(const Job *job) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, job->Source, job->Name, 0, nullptr, nullptr));
  const nvrtcResult status = nvrtcCompileProgram(prog, 1, &job->Arch);
  size_t logSize;
  CHECK(nvrtcGetProgramLogSize(prog, &logSize));
  if (logSize > 1) {
    std::vector<char> log(logSize);
    CHECK(nvrtcGetProgramLog(prog, log.data()));
    std::cout << log.data();
  }
  if (status != NVRTC_SUCCESS)
    return 1;
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  std::vector<char> cubin(size);
  CHECK(nvrtcGetCUBIN(prog, cubin.data()));
  useCode(cubin.data(), size);
  return 0;
}
