#include <nvrtc.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#define CHECK(call) do { if ((call) != 0) std::abort(); } while (0)

static std::string spill(const std::string &source) {
  const std::filesystem::path path = std::filesystem::temp_directory_path() / "kernel.cu";
  std::ofstream(path) << source;
  return path.string();
}

struct Options {
  std::string name;
  bool debug;
};

class Careless {
public:
  Careless(const std::string &source, Options options) : name_(std::move(options.name)) {
    if (options.debug)
      name_ = spill(source);
    CHECK(nvrtcCreateProgram(&prog_, source.c_str(), name_.c_str(), 0, nullptr, nullptr));
  }
  ~Careless() { release(); }

private:
  void release() {
    nvrtcDestroyProgram(&prog_);
    std::error_code ignored;
    std::filesystem::remove(name_, ignored); // FINDING:
  }
  std::string name_;
  nvrtcProgram prog_ = nullptr;
};

class Flagged {
public:
  Flagged(const std::string &source, const std::string &name, bool debug)
      : name_(debug ? spill(source) : name), owns_(debug) {
    CHECK(nvrtcCreateProgram(&prog_, source.c_str(), name_.c_str(), 0, nullptr, nullptr));
  }
  ~Flagged() {
    nvrtcDestroyProgram(&prog_);
    if (owns_)
      std::remove(name_.c_str());
  }

private:
  std::string name_;
  bool owns_;
  nvrtcProgram prog_ = nullptr;
};

void compared(const std::string &source, const std::string &name, bool debug) {
  const std::string used = debug ? spill(source) : name;
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source.c_str(), used.c_str(), 0, nullptr, nullptr));
  CHECK(nvrtcDestroyProgram(&prog));
  if (used != name)
    unlink(used.c_str());
}

struct Unit {
  char name[256];
  nvrtcProgram prog;
};

void inArray(const char *source, const char *name, int debug) {
  Unit unit;
  std::snprintf(unit.name, sizeof unit.name, "%s", name);
  if (debug) {
    std::snprintf(unit.name, sizeof unit.name, "/tmp/kernel_XXXXXX");
    close(mkstemp(unit.name));
  }
  CHECK(nvrtcCreateProgram(&unit.prog, source, unit.name, 0, nullptr, nullptr));
  CHECK(nvrtcDestroyProgram(&unit.prog));
  unlink(unit.name); // FINDING:
}
