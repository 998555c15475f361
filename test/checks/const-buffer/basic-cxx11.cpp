// FLAGS: -std=c++11
#include <nvrtc.h>
#include <string>

std::string data_is_const_before_cxx17(nvrtcProgram prog) {
  size_t size;
  nvrtcGetCUBINSize(prog, &size);
  std::string cubin(size, '\0');
  nvrtcGetCUBIN(prog, (char *)cubin.c_str()); // FINDING: a read-only pointer
  // CHECK-FIXES: nvrtcGetCUBIN(prog, &cubin[0]);
  return cubin;
}
