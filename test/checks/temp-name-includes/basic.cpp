#include <cstdlib>
#include <filesystem>
#include <nvrtc.h>
#include <string>
#include <unistd.h>
#include <vector>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

static std::string spill() {
  char path[] = "/tmp/kernel_XXXXXX";
  close(mkstemp(path));
  return path;
}

nvrtcProgram folder_lost(const char *source, std::string name, bool debug) {
  std::vector<const char *> options{"--std=c++17"};
  if (debug)
    name = spill(); // NOTE: the name is replaced here
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, name.c_str(), 0, nullptr, nullptr)); // FINDING:
  CHECK(nvrtcCompileProgram(prog, options.size(), options.data()));
  return prog;
}

nvrtcProgram chosen_by_conditional(const char *source, const std::string &name, bool debug) {
  const std::string label = debug ? spill() : name;
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, label.c_str(), 0, nullptr, nullptr)); // FINDING:
  CHECK(nvrtcCompileProgram(prog, 0, nullptr));
  return prog;
}

nvrtcProgram folder_passed_back(const char *source, std::string name, bool debug) {
  const std::string include = "-I" + std::filesystem::path(name).parent_path().string();
  std::vector<const char *> options{include.c_str()};
  if (debug)
    name = spill();
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, name.c_str(), 0, nullptr, nullptr));
  CHECK(nvrtcCompileProgram(prog, options.size(), options.data()));
  return prog;
}
