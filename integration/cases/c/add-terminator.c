// SOURCE: ptx
// WAKE: unterminated overflow
#include "Harness.h"

int build(const struct Job *job) {
  FILE *file = fopen(job->Path, "rb");
  if (!file)
    abort();
  fseek(file, 0, SEEK_END);
  const size_t size = ftell(file);
  rewind(file);
  char *ptx = malloc(size);
  if (!ptx || fread(ptx, 1, size, file) != size)
    abort();
  fclose(file);

  const char *options[] = {job->Arch};
  nvJitLinkHandle linker;
  CHECK(nvJitLinkCreate(&linker, 1, options));
  const nvJitLinkResult status =
      nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, ptx, size, job->Name);
  const int failed = finishLink(linker, status);
  CHECK(nvJitLinkDestroy(&linker));
  free(ptx);
  return failed;
}
