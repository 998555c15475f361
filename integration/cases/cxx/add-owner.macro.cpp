// WAKE: error leak
#include "Harness.h"
#include <iostream>
#include <stdexcept>
#include <vector>

static void showLog(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 1) {
    std::vector<char> log(size);
    CHECK(nvrtcGetProgramLog(prog, log.data()));
    std::cout << log.data();
  }
}

#define REQUIRE_COMPILED(Status)                                               \
  do {                                                                         \
    if ((Status) != NVRTC_SUCCESS)                                             \
      throw std::runtime_error("the compile failed");                          \
  } while (0)

// The throw is in a macro, and the destroy that is there must not run twice.
static std::vector<char> compile(const Job *job) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, job->Source, job->Name, 0, nullptr, nullptr));
  const nvrtcResult status = nvrtcCompileProgram(prog, 1, &job->Arch);
  showLog(prog);
  REQUIRE_COMPILED(status);
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  std::vector<char> cubin(size);
  CHECK(nvrtcGetCUBIN(prog, cubin.data()));
  CHECK(nvrtcDestroyProgram(&prog));
  return cubin;
}

int build(const Job *job) {
  try {
    const std::vector<char> cubin = compile(job);
    useCode(cubin.data(), cubin.size());
    return 0;
  } catch (const std::runtime_error &) {
    return 1;
  }
}
