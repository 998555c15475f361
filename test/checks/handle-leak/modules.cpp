#include <cuda.h>

void lost(const void *image) {
  CUmodule module;
  CUfunction kernel;
  if (cuModuleLoadData(&module, image) != CUDA_SUCCESS) // FINDING: call cuModuleUnload
    return;
  cuModuleGetFunction(&kernel, module, "k");
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0);
}

int lost_on_failure(const void *image) {
  CUmodule module;
  CUfunction kernel;
  if (cuModuleLoadData(&module, image) != CUDA_SUCCESS) // STRICT: is not unloaded
    return 1;
  if (cuModuleGetFunction(&kernel, module, "k") != CUDA_SUCCESS)
    return 2;
  return cuModuleUnload(module);
}

CUfunction kernel_alone(const char *path) {
  CUmodule module;
  CUfunction kernel;
  cuModuleLoad(&module, path); // STRICT: can never be unloaded
  cuModuleGetFunction(&kernel, module, "k");
  return kernel;
}

CUmodule cached;

void kept(const char *path) {
  if (!cached)
    cuModuleLoad(&cached, path);
}

void with_its_context(CUcontext context, const char *path) {
  CUmodule module;
  cuModuleLoad(&module, path);
  cuCtxDestroy(context);
}

void if_loaded(const char *path) {
  CUmodule module = nullptr;
  if (path)
    cuModuleLoad(&module, path);
  if (module)
    cuModuleUnload(module);
}

CUmodule *boxed(const char *path) {
  CUmodule module;
  cuModuleLoad(&module, path);
  return new CUmodule(module);
}
