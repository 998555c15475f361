// Usage: program SM LAUNCH DEBUG [NVRTC-OPTION...], in a folder that holds
// `source` and `input`. Writes `code` and, after a launch, `output`.
#include "Harness.h"
#include <cstring>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace {
struct Arguments {
  std::string Arch;
  bool Launch = false;
  std::vector<const char *> Options;
};
} // namespace

static Arguments Given;
static constexpr const char *KernelName = "combine";

static std::string readFile(const char *Path) {
  std::ostringstream Bytes;
  Bytes << std::ifstream(Path, std::ios::binary).rdbuf();
  return Bytes.str();
}

static void writeFile(const char *Path, const std::string &Bytes) {
  std::ofstream(Path, std::ios::binary) << Bytes;
}

template <typename Handle, typename Query, typename Getter>
static std::string fetch(Handle Owner, Query GetSize, Getter Get) {
  size_t Size = 0;
  CHECK(GetSize(Owner, &Size));
  std::string Bytes(Size + 1, '\0');
  CHECK(Get(Owner, Bytes.data()));
  Bytes.pop_back();
  return Bytes;
}

static void print(const std::string &Log) {
  if (Log.size() > 1)
    std::fputs(Log.c_str(), stdout);
}

static std::string linkLtoIr(const std::string &Ir) {
  const char *Options[] = {Given.Arch.c_str(), "-lto"};
  nvJitLinkHandle Linker = nullptr;
  CHECK(nvJitLinkCreate(&Linker, 2, Options));
  CHECK(nvJitLinkAddData(Linker, NVJITLINK_INPUT_LTOIR, Ir.data(), Ir.size(),
                         KernelName));
  const nvJitLinkResult Status = nvJitLinkComplete(Linker);
  print(fetch(Linker, nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLog));
  CHECK(Status);
  std::string Cubin =
      fetch(Linker, nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubin);
  CHECK(nvJitLinkDestroy(&Linker));
  return Cubin;
}

/// The input is two vectors, one after the other; the output is a third.
static void launch(CUmodule Module, const char *Kernel) {
  const std::string Input = readFile("input");
  std::string Output(Input.size() / 2, '\0');
  CUfunction Function = nullptr;
  CHECK(cuModuleGetFunction(&Function, Module, Kernel));
  CUdeviceptr A = 0;
  CHECK(cuMemAlloc(&A, 3 * Output.size()));
  CUdeviceptr B = A + Output.size();
  CUdeviceptr Out = B + Output.size();
  CHECK(cuMemcpyHtoD(A, Input.data(), Input.size()));
  CHECK(cuMemsetD8(Out, 0, Output.size()));
  void *Parameters[] = {&A, &B, &Out};
  CHECK(cuLaunchKernel(Function, 1, 1, 1, Output.size() / sizeof(unsigned), 1,
                       1, 0, nullptr, Parameters, nullptr));
  CHECK(cuMemcpyDtoH(Output.data(), Out, Output.size()));
  CHECK(cuMemFree(A));
  CHECK(cuModuleUnload(Module));
  writeFile("output", Output);
}

void useKernel(const void *Code, size_t Size, const char *Kernel) {
  const std::string Name = Kernel;
  std::string Image(static_cast<const char *>(Code), Size);
  writeFile("code", Image);
  if (Image.compare(0, 4, "\xED\x43\x4E\x7F") == 0)
    Image = linkLtoIr(Image);
  if (!Given.Launch)
    return;
  CUmodule Module = nullptr;
  CHECK(cuModuleLoadData(&Module, Image.c_str()));
  launch(Module, Name.c_str());
}

void useCode(const void *Code, size_t Size) {
  useKernel(Code, Size, KernelName);
}

void useText(const char *Ptx) { useCode(Ptx, std::strlen(Ptx)); }

void useFile(const char *Path) {
  const std::string Code = readFile(Path);
  useCode(Code.data(), Code.size());
}

void useModule(CUmodule Module) { launch(Module, KernelName); }

int finishNvrtc(nvrtcProgram Program, nvrtcResult Status) {
  printLog(Program);
  if (Status != NVRTC_SUCCESS)
    return 1;
  fetchCode(Program);
  return 0;
}

int finishNvvm(nvvmProgram Program, nvvmResult Status) {
  print(fetch(Program, nvvmGetProgramLogSize, nvvmGetProgramLog));
  if (Status != NVVM_SUCCESS)
    return 1;
  useText(
      fetch(Program, nvvmGetCompiledResultSize, nvvmGetCompiledResult).c_str());
  return 0;
}

int finishLink(nvJitLinkHandle Linker, nvJitLinkResult Status) {
  if (Status == NVJITLINK_SUCCESS)
    Status = nvJitLinkComplete(Linker);
  print(fetch(Linker, nvJitLinkGetInfoLogSize, nvJitLinkGetInfoLog));
  print(fetch(Linker, nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLog));
  if (Status != NVJITLINK_SUCCESS)
    return 1;
  const std::string Cubin =
      fetch(Linker, nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubin);
  useCode(Cubin.data(), Cubin.size());
  return 0;
}

int compileAndUse(nvrtcProgram Program, const Job *Work) {
  std::vector<const char *> Options = Given.Options;
  Options.push_back(Work->Arch);
  return finishNvrtc(
      Program, nvrtcCompileProgram(Program, Options.size(), Options.data()));
}

[[gnu::weak]] void printLog(nvrtcProgram Program) {
  print(fetch(Program, nvrtcGetProgramLogSize, nvrtcGetProgramLog));
}

[[gnu::weak]] void fetchCode(nvrtcProgram Program) {
  useText(fetch(Program, nvrtcGetPTXSize, nvrtcGetPTX).c_str());
}

[[gnu::weak]] int build(const Job *Work) {
  nvrtcProgram Program = nullptr;
  CHECK(nvrtcCreateProgram(&Program, Work->Source, Work->Name, 0, nullptr,
                           nullptr));
  const int Result = compileAndUse(Program, Work);
  CHECK(nvrtcDestroyProgram(&Program));
  return Result;
}

static void enterContext() {
  CUdevice Device = 0;
  CUcontext Context = nullptr;
  CHECK(cuInit(0));
  CHECK(cuDeviceGet(&Device, 0));
  CHECK(cuDevicePrimaryCtxRetain(&Context, Device));
  CHECK(cuCtxSetCurrent(Context));
}

int runJob(int Count, char **Values) {
  if (Count < 4) {
    std::fputs("usage: program SM LAUNCH DEBUG [NVRTC-OPTION...]\n", stderr);
    return 2;
  }
  // A sanitizer ends the process without flushing.
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  const std::string Sm = Values[1];
  Given = {"-arch=sm_" + Sm, Values[2][0] == '1', {Values + 4, Values + Count}};
  if (Given.Launch)
    enterContext();
  const std::string Source = readFile("source");
  const std::string VirtualArch = "-arch=compute_" + Sm;
  const Job Work = {Source.c_str(),     Source.size(),      "source",
                    "kernel.cu",        Given.Arch.c_str(), VirtualArch.c_str(),
                    Values[3][0] == '1'};
  return build(&Work);
}
