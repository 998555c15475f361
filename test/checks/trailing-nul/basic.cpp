#include <cstdlib>
#include <fstream>
#include <nvrtc.h>
#include <string>
#include <vector>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

std::string footer_appended(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::string ptx(size, '\0');
  CHECK(nvrtcGetPTX(prog, ptx.data()));
  ptx += "// end\n"; // FINDING: text is appended after the terminator
  return ptx;
}
// CHECK-FIXES-LABEL: footer_appended
// CHECK-FIXES: std::string ptx(size, '\0');
// CHECK-FIXES-NEXT: nvrtcGetPTX
// CHECK-FIXES-NEXT: ptx.pop_back();

std::string terminator_overwritten(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::string ptx(size, '\0');
  CHECK(nvrtcGetPTX(prog, ptx.data()));
  ptx.back() = '\n';
  return ptx + "// end\n";
}

std::string copied_then_joined(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::vector<char> scratch(size);
  CHECK(nvrtcGetPTX(prog, scratch.data()));
  std::string ptx;
  ptx.assign(scratch.data(), size);
  // CHECK-FIXES: ptx.assign(scratch.data(), size - 1);
  return "[" + ptx + "]"; // FINDING: text is appended
}

void streamed_to_file(nvrtcProgram prog, const char *path) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::string ptx(size, '\0');
  CHECK(nvrtcGetPTX(prog, ptx.data()));
  std::ofstream file(path);
  file << ptx; // FINDING: written to a file
}

void streamed_as_c_string(nvrtcProgram prog, const char *path) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::string ptx(size, '\0');
  CHECK(nvrtcGetPTX(prog, ptx.data()));
  std::ofstream file(path);
  file << ptx.c_str();
}

void streamed_anywhere(nvrtcProgram prog, std::ostream &out) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::string ptx(size, '\0');
  CHECK(nvrtcGetPTX(prog, ptx.data()));
  out << ptx; // STRICT: a stray NUL
}

std::string returned(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::string ptx(size, '\0');
  CHECK(nvrtcGetPTX(prog, ptx.data())); // STRICT: keeps its terminator
  return ptx;
}
