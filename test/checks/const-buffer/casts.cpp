#include <nvrtc.h>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#define CHECK(call) do { if ((call) != 0) std::abort(); } while (0)

void constParameter(nvrtcProgram p, const std::string &out) {
  CHECK(nvrtcGetPTX(p, const_cast<char *>(out.data()))); // FINDING: read-only pointer
  // NO-FIX:
}

void constArray(nvrtcProgram p) {
  static const char blank[4096] = {};
  CHECK(nvrtcGetPTX(p, (char *)blank)); // FINDING: is const
}

std::string pointerKept(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  std::string ptx(n, '\0');
  const char *start = ptx.c_str(); // CHECK-FIXES: const char *start = ptx.data();
  CHECK(nvrtcGetPTX(p, (char *)start)); // FINDING:
  return ptx;
}

std::string constLocal(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  const std::string ptx(n, '\0'); // CHECK-FIXES: {{^}}  std::string ptx(n, '\0');
  CHECK(nvrtcGetPTX(p, (char *)ptx.data())); // FINDING:
  return ptx;
}

std::string elementOfConstLocal(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  const std::string ptx(n, '\0');
  CHECK(nvrtcGetPTX(p, const_cast<char *>(&ptx[0]))); // FINDING:
  return ptx;
}

std::string needlessCast(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  std::string ptx(n, '\0');
  CHECK(nvrtcGetPTX(p, (char *)ptx.data())); // SITE: safe
  return ptx;
}
