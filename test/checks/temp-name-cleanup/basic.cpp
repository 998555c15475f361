#include <cstdlib>
#include <nvrtc.h>
#include <string>
#include <unistd.h>

class OneMemberForBoth {
public:
  OneMemberForBoth(const char *source, const std::string &name, bool debug) : name_(name) {
    char path[] = "/tmp/kernel_XXXXXX";
    if (debug && mkstemp(path) >= 0) {
      name_ = path;
      // CHECK-FIXES: temp_path_ = name_;
    }
    nvrtcCreateProgram(&prog_, source, name_.c_str(), 0, nullptr, nullptr);
  }
  ~OneMemberForBoth() {
    nvrtcDestroyProgram(&prog_);
    unlink(name_.c_str()); // FINDING: the caller's own file
    // CHECK-FIXES: if (!temp_path_.empty())
    // CHECK-FIXES-NEXT: unlink(temp_path_.c_str());
  }

private:
  std::string name_;
  nvrtcProgram prog_ = nullptr;
};

class OwnershipFlag {
public:
  OwnershipFlag(const char *source, const std::string &name, bool debug) : name_(name) {
    char path[] = "/tmp/kernel_XXXXXX";
    if (debug && mkstemp(path) >= 0) {
      name_ = path;
      owned_ = true;
    }
    nvrtcCreateProgram(&prog_, source, name_.c_str(), 0, nullptr, nullptr);
  }
  ~OwnershipFlag() {
    nvrtcDestroyProgram(&prog_);
    if (owned_)
      unlink(name_.c_str());
  }

private:
  std::string name_;
  bool owned_ = false;
  nvrtcProgram prog_ = nullptr;
};
