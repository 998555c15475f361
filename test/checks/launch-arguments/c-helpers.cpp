#include <cuda.h>
#include <nvrtc.h>
#include <stdexcept>
#include <string>
#include <vector>

static std::string compile(const std::string &source) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source.c_str(), "k.cu", 0, nullptr, nullptr);
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    throw std::runtime_error("no code");
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::string ptx(size, '\0');
  nvrtcGetPTX(prog, &ptx[0]);
  nvrtcDestroyProgram(&prog);
  return ptx;
}

static const std::string Kernels = R"(
extern "C" __global__ void fill(float *out,
                                float with) {} // NOTE: the parameter is declared here
extern "C" __global__ void count(int *out, int from, int step) {}
)";

class Module {
public:
  explicit Module(const std::string &source) { cuModuleLoadData(&handle, compile(source).c_str()); }
  ~Module() { cuModuleUnload(handle); }
  CUfunction operator[](const char *name) const {
    CUfunction kernel;
    cuModuleGetFunction(&kernel, handle, name);
    return kernel;
  }

private:
  CUmodule handle;
};

template <typename... Args> void launch(CUfunction kernel, Args... args) {
  void *addresses[] = {&args...};
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, addresses, 0); // FINDING: argument 2
}

void variadic(CUdeviceptr out) {
  Module module(Kernels);
  launch(module["fill"], out, 1.0);
}

void in_a_vector(CUdeviceptr out, int from) {
  Module module(Kernels);
  std::vector<void *> args{&out};
  args.push_back(&from);
  cuLaunchKernel(module["count"], 1, 1, 1, 32, 1, 1, 0, 0, args.data(), 0); // FINDING: takes 3 arguments and gets 2
}

void chosen_together(CUdeviceptr out, bool counts, float with, int from) {
  Module module(Kernels);
  CUfunction kernel = counts ? module["count"] : module["fill"];
  std::vector<void *> args{&out};
  if (counts) {
    args.push_back(&from);
    args.push_back(&from);
  } else {
    args.push_back(&with);
  }
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, args.data(), 0); // SITE: safe
}

bool counts();

void chosen_out_of_view(CUdeviceptr out, float with, int from) {
  Module module(Kernels);
  CUfunction kernel = counts() ? module["count"] : module["fill"];
  void *three[] = {&out, &from, &from};
  void *two[] = {&out, &with};
  if (counts())
    cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, three, 0);
  else
    cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, two, 0);
}

void reused(CUdeviceptr out, float with, int from) {
  Module module(Kernels);
  void *args[] = {&out, &from, &from};
  for (int i = 0; i < from; ++i)
    cuLaunchKernel(module["count"], 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // SITE: safe
  args[1] = &with;
  cuLaunchKernel(module["fill"], 1, 1, 1, 32, 1, 1, 0, 0, args, 0);
}

void lowered(CUdeviceptr out, float with) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, "template <class T> __global__ void set(T *out, T with) {}", "k.cu", 0, nullptr, nullptr);
  nvrtcAddNameExpression(prog, "set<double>");
  nvrtcCompileProgram(prog, 0, nullptr);
  const char *name;
  nvrtcGetLoweredName(prog, "set<double>", &name);
  const std::string symbol = name;
  size_t size;
  nvrtcGetCUBINSize(prog, &size);
  std::vector<char> cubin(size);
  nvrtcGetCUBIN(prog, cubin.data());
  CUlibrary library;
  CUkernel kernel;
  CUfunction function;
  cuLibraryLoadData(&library, cubin.data(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  cuLibraryGetKernel(&kernel, library, symbol.c_str());
  cuKernelGetFunction(&function, kernel);
  void *args[] = {&out, &with};
  cuLaunchCooperativeKernel(function, 1, 1, 1, 32, 1, 1, 0, 0, args); // FINDING: argument 2
}

static constexpr auto Halve{"extern \"C\" __global__ void step(float *out) {}"};
static constexpr auto Scale{"extern \"C\" __global__ void step(float *out, float by) {}"};

void fits_one_source_only(CUdeviceptr out, bool scales) {
  nvrtcProgram prog;
  if (scales)
    nvrtcCreateProgram(&prog, Scale, "k.cu", 0, nullptr, nullptr);
  else
    nvrtcCreateProgram(&prog, Halve, "k.cu", 0, nullptr, nullptr);
  nvrtcCompileProgram(prog, 0, nullptr);
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data());
  CUmodule module;
  CUfunction kernel;
  cuModuleLoadData(&module, ptx.data());
  cuModuleGetFunction(&kernel, module, "step");
  void *args[] = {&out};
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // FINDING: takes 2 arguments and gets 1
}
