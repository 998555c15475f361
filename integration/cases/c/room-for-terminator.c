// SOURCE: ptx
// WAKE: clean,warning crash
#include "Harness.h"

int build(const struct Job *job) {
  nvPTXCompilerHandle compiler;
  CHECK(nvPTXCompilerCreate(&compiler, job->SourceSize, job->Source));
  const nvPTXCompileResult status =
      nvPTXCompilerCompile(compiler, 1, &job->Arch);

  size_t size;
  CHECK(nvPTXCompilerGetErrorLogSize(compiler, &size));
  char *errors = malloc(size);
  if (errors) {
    CHECK(nvPTXCompilerGetErrorLog(compiler, errors));
    fputs(errors, stdout);
    free(errors);
  }

  if (status == NVPTXCOMPILE_SUCCESS) {
    size_t cubinSize;
    CHECK(nvPTXCompilerGetCompiledProgramSize(compiler, &cubinSize));
    char *cubin = malloc(cubinSize);
    if (!cubin)
      abort();
    CHECK(nvPTXCompilerGetCompiledProgram(compiler, cubin));
    useCode(cubin, cubinSize);
    free(cubin);
  }
  CHECK(nvPTXCompilerDestroy(&compiler));
  return status != NVPTXCOMPILE_SUCCESS;
}
