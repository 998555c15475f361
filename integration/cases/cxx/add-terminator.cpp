// SOURCE: ptx
// WAKE: unterminated overflow
#include "Harness.h"
#include <fstream>
#include <vector>

int build(const Job *job) {
  std::ifstream file(job->Path, std::ios::binary | std::ios::ate);
  std::vector<char> ptx(file.tellg());
  file.seekg(0);
  file.read(ptx.data(), ptx.size());

  const char *options[] = {job->Arch};
  nvJitLinkHandle linker;
  CHECK(nvJitLinkCreate(&linker, 1, options));
  const nvJitLinkResult status = nvJitLinkAddData(
      linker, NVJITLINK_INPUT_PTX, ptx.data(), ptx.size(), job->Name);
  const int failed = finishLink(linker, status);
  CHECK(nvJitLinkDestroy(&linker));
  return failed;
}
