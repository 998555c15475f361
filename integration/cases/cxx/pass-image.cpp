// SOURCE: ptx
// WAKE: clean,warning,error rejected
#include "Harness.h"
#include <string>

int build(const Job *job) {
  const std::string ptx(job->Source, job->SourceSize);
  const char *options[] = {job->Arch};
  nvJitLinkHandle linker;
  CHECK(nvJitLinkCreate(&linker, 1, options));
  const nvJitLinkResult status = nvJitLinkAddData(
      linker, NVJITLINK_INPUT_PTX, &ptx, ptx.size(), job->Name);
  const int failed = finishLink(linker, status);
  CHECK(nvJitLinkDestroy(&linker));
  return failed;
}
