#include <nvrtc.h>
#include <string>

std::string ptxOf(nvrtcProgram program) {
  size_t size = 0;
  if (nvrtcGetPTXSize(program, &size) != NVRTC_SUCCESS)
    return "";
  std::string ptx(size - 1, '\0');
  nvrtcGetPTX(program, const_cast<char *>(ptx.c_str()));
  return ptx;
}
