#include <cuda.h>

#define UNCHECKED_IN_THIS_BUILD(call) call
void report(const CUresult *status);

void alone(CUfunction kernel, void **args) {
  cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, args, 0); // FINDING: never ran
  cuLaunchKernel(kernel, 2, 1, 1, 32, 1, 1, 0, 0, args, 0); // NOTE: dropped too
}

CUresult overwritten(CUmodule module, CUfunction *kernel) {
  CUresult status = cuModuleGetFunction(kernel, module, "k"); // FINDING: cuModuleGetFunction
  status = cuCtxSynchronize();
  return status;
}

CUresult read_after_the_loop(CUfunction kernel, int count) {
  CUresult status = CUDA_SUCCESS;
  for (int i = 0; i < count; ++i)
    status = cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0);
  return status;
}

void read_by_address(CUfunction kernel) {
  CUresult status = cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0);
  report(&status);
}

void on_purpose(CUfunction kernel) {
  (void)cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0);
  UNCHECKED_IN_THIS_BUILD(cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0));
}

int repeated_for_its_log(CUmodule *module, const void *image, CUjit_option *keys, void **values) {
  if (cuModuleLoadData(module, image) == CUDA_SUCCESS)
    return 0;
  cuModuleLoadDataEx(module, image, 2, keys, values);
  return 1;
}

void unload(CUmodule module) {
  cuModuleUnload(module); // STRICT: a failure looks like success
}

CUfunction told_by_null(CUmodule module) {
  CUfunction kernel = 0;
  cuModuleGetFunction(&kernel, module, "k");
  if (!kernel)
    report(0);
  return kernel;
}

void read_in_another_build(CUfunction kernel) {
  CUresult status = cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0);
#ifdef CHECKED_BUILD
  report(&status);
#endif
}

void marked_unused(CUfunction kernel) {
  __attribute__((unused)) CUresult status = cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0);
}
