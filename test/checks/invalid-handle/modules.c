#include <cuda.h>

void launch_after_unload(const void *image) {
  CUmodule module;
  CUfunction kernel;
  cuModuleLoadData(&module, image);
  cuModuleGetFunction(&kernel, module, "k");
  cuModuleUnload(module); // NOTE: it is unloaded here
  cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0); // FINDING: the kernel's module is already unloaded
}

void lookup_after_unload(CUlibrary library, CUkernel *kernel) {
  cuLibraryUnload(library);
  cuLibraryGetKernel(kernel, library, "k"); // FINDING: 'library' is already unloaded
}

void twice(CUmodule module, int early) {
  if (early)
    cuModuleUnload(module);
  cuModuleUnload(module); // FINDING: unload it once
}

void once_on_each_path(CUmodule module, int early) {
  if (early)
    cuModuleUnload(module);
  if (!early)
    cuModuleUnload(module);
}

void reloaded(CUmodule module, const void *image, CUfunction *kernel) {
  cuModuleUnload(module);
  cuModuleLoadData(&module, image);
  cuModuleGetFunction(kernel, module, "k");
}

void each(CUmodule *modules, int count) {
  for (int i = 0; i < count; ++i)
    cuModuleUnload(modules[i]);
}
