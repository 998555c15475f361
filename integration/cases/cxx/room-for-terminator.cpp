// SOURCE: ptx
// WAKE: clean,warning rejected
#include "Harness.h"
#include <iostream>
#include <vector>

static void printErrors(nvJitLinkHandle linker) {
  size_t size;
  CHECK(nvJitLinkGetErrorLogSize(linker, &size));
  std::vector<char> log(size);
  CHECK(nvJitLinkGetErrorLog(linker, log.data()));
  std::cout << log.data();
}

int build(const Job *job) {
  const char *options[] = {job->Arch};
  nvJitLinkHandle linker;
  CHECK(nvJitLinkCreate(&linker, 1, options));
  const nvJitLinkResult status = nvJitLinkAddData(
      linker, NVJITLINK_INPUT_PTX, job->Source, job->SourceSize, job->Name);
  printErrors(linker);
  const int failed = status != NVJITLINK_SUCCESS || finishLink(linker, status);
  CHECK(nvJitLinkDestroy(&linker));
  return failed;
}
