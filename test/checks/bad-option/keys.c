#include <cuda.h>

CUresult from_file(CUlibrary *library, const char *path) {
  int on = 1;
  CUjit_option keys[] = {CU_JIT_POSITION_INDEPENDENT_CODE};
  void *values[] = {&on};
  return cuLibraryLoadFromFile(library, path, keys, values, 1, 0, 0, 0); // FINDING: holds the address
}

CUresult newer_key(CUmodule *module, const char *ptx) {
  int on = 1;
  CUjit_option keys[] = {CU_JIT_LTO};
  void *values[] = {&on};
  return cuModuleLoadDataEx(module, ptx, 1, keys, values); // FINDING: holds the address
}
