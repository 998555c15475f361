#include <cstdlib>
#include <nvrtc.h>
#include <string>
#include <vector>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

nvrtcResult chosen_per_call(nvrtcProgram prog, const std::string &arch, int level) {
  std::vector<const char *> options{arch.c_str()};
  if (level == 0) // NOTE: this can differ from call to call
    options.push_back("--Ofast-compile=max"); // NOTE: the option is added here
  return nvrtcCompileProgram(prog, options.size(), options.data()); // FINDING: some calls
  // NO-FIX:
}

nvrtcResult level_that_leaves_no_trace(nvrtcProgram prog, const std::string &arch, int level) {
  std::vector<const char *> options{arch.c_str()};
  if (level == 0)
    options.push_back("--Ofast-compile=mid");
  return nvrtcCompileProgram(prog, options.size(), options.data());
}

nvrtcResult debug_per_call(nvrtcProgram prog, bool debug) {
  std::vector<const char *> options{"-arch=sm_120"};
  if (debug)
    options.push_back("-G");
  return nvrtcCompileProgram(prog, options.size(), options.data()); // STRICT: with -G
}

nvrtcResult chosen_per_process(nvrtcProgram prog) {
  std::vector<const char *> options{"-arch=sm_120"};
  if (std::getenv("FAST_BUILD"))
    options.push_back("--Ofast-compile=max");
  return nvrtcCompileProgram(prog, options.size(), options.data());
}

nvrtcResult older_target(nvrtcProgram prog, bool fast) {
  std::vector<const char *> options{"-arch=sm_90"};
  if (fast)
    options.push_back("--Ofast-compile=max");
  return nvrtcCompileProgram(prog, options.size(), options.data()); // STRICT:
}

nvrtcResult affected_releases_excluded(nvrtcProgram prog, bool fast) {
  int major, minor;
  CHECK(nvrtcVersion(&major, &minor));
  std::vector<const char *> options{"-arch=sm_120"};
  if (fast)
    options.push_back(major < 13 ? "--Ofast-compile=max" : "--Ofast-compile=mid");
  return nvrtcCompileProgram(prog, options.size(), options.data());
}

static void build(const char *source, std::vector<const char *> options) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  CHECK(nvrtcCompileProgram(prog, options.size(), options.data())); // FINDING: already compiled with -G
  CHECK(nvrtcDestroyProgram(&prog));
}

void debug_then_release(const char *first, const char *second) {
  build(first, {"-arch=sm_120", "-G"}); // NOTE: the earlier compile gets this option
  build(second, {"-arch=sm_120"});
}
