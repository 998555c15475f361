#include <cstring>
#include <fstream>
#include <nvrtc.h>
#include <string>

static std::string fetch(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::string ptx(size, '\0');
  nvrtcGetPTX(prog, ptx.data());
  return ptx;
}

std::string resized_by_strlen(nvrtcProgram prog) {
  std::string ptx = fetch(prog);
  ptx.resize(std::strlen(ptx.c_str()));
  return ptx + "// end\n";
}

std::string popped_if_present(nvrtcProgram prog) {
  std::string ptx = fetch(prog);
  if (!ptx.empty() && ptx.back() == '\0')
    ptx.pop_back();
  return ptx + "// end\n";
}

std::string popped_in_a_loop(nvrtcProgram prog) {
  std::string ptx = fetch(prog);
  while (!ptx.empty() && ptx.back() == '\0')
    ptx.pop_back();
  return ptx + "// end\n";
}

std::string erased_from_the_first_zero(nvrtcProgram prog) {
  std::string ptx = fetch(prog);
  ptx.erase(ptx.find('\0'));
  return ptx + "// end\n";
}

std::string cut_by_substr(nvrtcProgram prog) {
  const std::string ptx = fetch(prog);
  return ptx.substr(0, ptx.size() - 1) + "// end\n";
}

std::string header_goes_in_front(nvrtcProgram prog) { return "// start\n" + fetch(prog); }

void helper_keeps_it(nvrtcProgram prog, const char *path) {
  const std::string ptx = fetch(prog);
  std::ofstream(path).write(ptx.data(), ptx.size()); // FINDING: written to a file
}
