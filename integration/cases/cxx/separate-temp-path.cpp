// DORMANT: debug
// WAKE: named-file deleted-file
#include "Harness.h"
#include <string>
#include <unistd.h>

class Program {
public:
  Program(const std::string &source, const std::string &name, bool debug)
      : name_(name) {
    if (debug) {
      char path[] = "kernel_XXXXXX";
      const int fd = mkstemp(path);
      if (fd >= 0) {
        if (write(fd, source.data(), source.size()) < 0)
          perror("write");
        close(fd);
        name_ = path;
      }
    }
    CHECK(nvrtcCreateProgram(&prog_, source.c_str(), name_.c_str(), 0, nullptr,
                             nullptr));
  }

  ~Program() {
    nvrtcDestroyProgram(&prog_);
    unlink(name_.c_str());
  }

  nvrtcProgram get() const { return prog_; }

private:
  std::string name_;
  nvrtcProgram prog_ = nullptr;
};

int build(const Job *job) {
  const Program program(job->Source, job->Name, job->Debug);
  return compileAndUse(program.get(), job);
}
