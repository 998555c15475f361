// The part of a C or C++ program that every case shares. A case defines one of
// the three steps below, with its fault; the harness supplies the others.
#ifndef CUJIT_INTEGRATION_HARNESS_H
#define CUJIT_INTEGRATION_HARNESS_H

#include <cuda.h>
#include <nvJitLink.h>
#include <nvPTXCompiler.h>
#include <nvrtc.h>
#include <nvvm.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(Call)                                                            \
  do {                                                                         \
    const int CheckedStatus = (Call);                                          \
    if (CheckedStatus != 0) {                                                  \
      fprintf(stderr, "%s returned %d\n", #Call, CheckedStatus);               \
      exit(2);                                                                 \
    }                                                                          \
  } while (0)

#ifdef __cplusplus
extern "C" {
#endif

struct Job {
  const char *Source; ///< CUDA C++, PTX or NVVM IR.
  size_t SourceSize;
  const char *Path;        ///< A file that holds the source.
  const char *Name;        ///< What the caller wants the program called.
  const char *Arch;        ///< Such as `-arch=sm_80`.
  const char *VirtualArch; ///< Such as `-arch=compute_80`.
  int Debug;
};

/// Does all the work. Like the helpers below, returns 1 if the compile failed.
int build(const struct Job *Work);
/// Runs after every compile.
void printLog(nvrtcProgram Program);
/// Runs after a compile that succeeded, and calls one of the `use` functions.
void fetchCode(nvrtcProgram Program);

/// Reads the command line and the source, and calls build.
int runJob(int Count, char **Values);
/// Compiles, then calls printLog and fetchCode.
int compileAndUse(nvrtcProgram Program, const struct Job *Work);
/// Given the status of a compile, prints the logs and uses the code.
int finishNvrtc(nvrtcProgram Program, nvrtcResult Status);
int finishNvvm(nvvmProgram Program, nvvmResult Status);
int finishLink(nvJitLinkHandle Linker, nvJitLinkResult Status);

/// Records PTX, a CUBIN or LTO IR, then loads it and launches \p Kernel.
void useKernel(const void *Code, size_t Size, const char *Kernel);
void useCode(const void *Code, size_t Size);
void useText(const char *Ptx);
void useFile(const char *Path);
void useModule(CUmodule Module);

#ifdef __cplusplus
}
#endif

#endif
