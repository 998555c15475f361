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

void direct(CUfunction *kernel, const std::string &suffix) {
  CUmodule module;
  cuModuleLoadData(&module, compile("__global__ void plain() {}\n"
                                    "extern \"C\" __global__ void scale() {}").c_str());
  cuModuleGetFunction(kernel, module, "scale");
  cuModuleGetFunction(kernel, module, "plain"); // FINDING: extern "C"
  cuModuleGetFunction(kernel, module, "scael"); // FINDING: scale
  cuModuleGetFunction(kernel, module, ("sc" + suffix).c_str());
}

void linked(CUfunction *kernel, const char *other) {
  std::string ptx = compile("extern \"C\" __global__ void scale() {}");
  CUlinkState state;
  cuLinkCreate(0, nullptr, nullptr, &state);
  cuLinkAddData(state, CU_JIT_INPUT_PTX, &ptx[0], ptx.size(), "k", 0, nullptr, nullptr);
  void *image;
  size_t size;
  CUmodule module;
  if (other) {
    cuLinkAddFile(state, CU_JIT_INPUT_PTX, other, 0, nullptr, nullptr);
    cuLinkComplete(state, &image, &size);
    cuModuleLoadData(&module, image);
    cuModuleGetFunction(kernel, module, "shift");
  } else {
    cuLinkComplete(state, &image, &size);
    cuModuleLoadData(&module, image);
    cuModuleGetFunction(kernel, module, "shift"); // FINDING:
  }
}

void expressions(const char **name) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, "__device__ int total; template <int, int> __global__ void k() {}", "k.cu", 0, nullptr, nullptr);
  nvrtcAddNameExpression(prog, "k<1, 2>");
  nvrtcAddNameExpression(prog, "&total");
  nvrtcCompileProgram(prog, 0, nullptr);
  nvrtcGetLoweredName(prog, "&total", name);
  nvrtcGetLoweredName(prog, "k<1, 2>", name);
  nvrtcGetLoweredName(prog, "k<1,2>", name); // FINDING: k<1, 2>
}
