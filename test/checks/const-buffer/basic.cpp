#include <nvrtc.h>
#include <string>
#include <vector>

std::string c_str_cast(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::string ptx(size, '\0');
  nvrtcGetPTX(prog, const_cast<char *>(ptx.c_str())); // FINDING: a read-only pointer into 'ptx'
  // CHECK-FIXES: nvrtcGetPTX(prog, ptx.data());
  ptx.pop_back();
  return ptx;
}

std::string const_string(nvrtcProgram prog) {
  size_t size;
  nvrtcGetCUBINSize(prog, &size);
  const std::string cubin(size, '\0');
  // CHECK-FIXES: {{^}} std::string cubin(size, '\0');
  nvrtcGetCUBIN(prog, (char *)cubin.data()); // FINDING: a read-only pointer
  return cubin;
}

void callers_const_string(nvrtcProgram prog, const std::string &out) {
  nvrtcGetPTX(prog, const_cast<char *>(out.data())); // FINDING: a read-only pointer
  // NO-FIX:
}

std::string cast_of_writable_storage(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> storage(size);
  const char *view = storage.data();
  nvrtcGetPTX(prog, const_cast<char *>(view)); // SITE: safe
  return view;
}
