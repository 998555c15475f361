#include <cuda.h>
#include <nvrtc.h>
#include <stdlib.h>
#include <string.h>

static const char source[] =
    "extern \"C\" __global__ void scale(float *data,\n"
    "                                  float by,\n" // NOTE: the parameter is declared here
    "                                  int count) {}\n";

static CUfunction build(void) {
  nvrtcProgram prog;
  CUmodule module;
  CUfunction kernel;
  size_t size;
  char *ptx, *copy;
  nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL);
  if (nvrtcCompileProgram(prog, 0, NULL) != NVRTC_SUCCESS) {
    nvrtcDestroyProgram(&prog);
    return NULL;
  }
  nvrtcGetPTXSize(prog, &size);
  ptx = malloc(size);
  copy = malloc(size);
  nvrtcGetPTX(prog, ptx);
  nvrtcDestroyProgram(&prog);
  memcpy(copy, ptx, size);
  if (cuModuleLoadData(&module, copy) != CUDA_SUCCESS)
    return NULL;
  if (cuModuleGetFunction(&kernel, module, "scale") != CUDA_SUCCESS)
    return NULL;
  return kernel;
}

void right(CUdeviceptr data, float by, int count) {
  CUfunction kernel = build();
  void *args[] = {&data, &by, &count, NULL};
  if (kernel)
    cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // SITE: safe
}

void wrong_type(CUdeviceptr data, double by, int count) {
  void *args[] = {&data, &by, &count};
  cuLaunchKernel(build(), 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // FINDING: argument 2
}

void value_itself(CUdeviceptr data, float by, int count) {
  void *args[] = {(void *)data, &by, &count};
  cuLaunchKernel(build(), 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // FINDING: where its address belongs
}

void filled_in_part(CUdeviceptr data, float by) {
  void *args[8];
  int n = 0;
  args[n++] = &data;
  args[n++] = &by;
  cuLaunchKernel(build(), 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // FINDING: takes 3 arguments and gets 2
}

void filled_in_a_loop(void **given, int count) {
  void *args[8];
  for (int i = 0; i < count; ++i)
    args[i] = given[i];
  cuLaunchKernel(build(), 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // SITE: unknown
}

void in_slots(CUdeviceptr data, float by, int count) {
  unsigned long long slots[2];
  void *args[] = {&data, &slots[0], &slots[1]};
  memcpy(&slots[0], &by, sizeof by);
  memcpy(&slots[1], &count, sizeof count);
  cuLaunchKernel(build(), 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // SITE: unknown
}

void packed(CUdeviceptr data) {
  struct { CUdeviceptr data; float by; int count; } buffer = {data, 2, 32};
  size_t size = sizeof buffer;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  cuLaunchKernel(build(), 1, 1, 1, 32, 1, 1, 0, 0, 0, extra); // SITE: safe
}

void packed_out_of_order(CUdeviceptr data) {
  struct { CUdeviceptr data; int count; float by; } buffer = {data, 32, 2};
  size_t size = sizeof buffer;
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &buffer, CU_LAUNCH_PARAM_BUFFER_SIZE, &size, CU_LAUNCH_PARAM_END};
  cuLaunchKernel(build(), 1, 1, 1, 32, 1, 1, 0, 0, 0, extra); // FINDING: field 2
}

void from_elsewhere(CUfunction kernel, double by) {
  void *args[] = {&by};
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // SITE: unknown
}
