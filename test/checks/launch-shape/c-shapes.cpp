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

static CUfunction build() {
  CUmodule module;
  CUfunction kernel;
  cuModuleLoadData(&module, compile("extern \"C\" __global__ void k() {}").c_str());
  cuModuleGetFunction(&kernel, module, "k");
  return kernel;
}

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned = 1, unsigned = 1, unsigned = 1);
};

void square(CUfunction kernel) {
  dim3 block(64, 64);
  cuLaunchKernel(kernel, 1, 1, 1, block.x, block.y, block.z, 0, 0, 0, 0); // FINDING: 4096 threads
  block.y = 16;
  cuLaunchKernel(kernel, 1, 1, 1, block.x, block.y, block.z, 0, 0, 0, 0);
}

void configured(CUfunction kernel) {
  CUlaunchConfig config = {};
  config.gridDimX = config.gridDimZ = config.blockDimX = config.blockDimY = config.blockDimZ = 1;
  config.gridDimY = 100000;
  cuLaunchKernelEx(&config, kernel, nullptr, nullptr); // FINDING: the grid's y
}

void prepare(CUfunction kernel);

void shared(CUfunction other) {
  CUfunction kernel = build();
  cuLaunchKernel(other, 1, 1, 1, 1, 1, 1, 65536, 0, 0, 0);
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 65536, 0, 0, 0); // FINDING: shared memory
  cuFuncSetAttribute(kernel, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 65536);
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 65536, 0, 0, 0);
}

void prepared_out_of_view() {
  CUfunction kernel = build();
  prepare(kernel);
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 65536, 0, 0, 0);
}
