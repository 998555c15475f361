#include <nvrtc.h>
#include <string>

std::string fetch(nvrtcProgram program) {
  size_t size;
  nvrtcGetPTXSize(program, &size);
  std::string ptx(size - 1, '\0');
  nvrtcGetPTX(program, const_cast<char *>(ptx.c_str()));
  return ptx;
}
