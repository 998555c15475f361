#include <cuda.h>
#include <nvrtc.h>

void rethrowPending();
bool failed();

struct Modules {
  CUlinkState state;
  bool destroyed;
  void load(int devices) {
    for (int i = 0; i < devices; ++i)
      if (!destroyed && failed()) {
        cuLinkDestroy(state);
        destroyed = true;
      }
  }
  void loadWithoutFlag(int devices) {
    for (int i = 0; i < devices; ++i)
      cuLinkDestroy(state); // FINDING: already destroyed
  }
};

void eitherEarlyOrLate(CUlinkState state, bool early) {
  if (early)
    cuLinkDestroy(state);
  if (!early)
    cuLinkDestroy(state);
}

void leavesThroughLongjmp(CUlinkState state) {
  if (failed()) {
    cuLinkDestroy(state);
    rethrowPending();
  }
  cuLinkDestroy(state);
}

struct Section {
  explicit Section(const char *);
  explicit operator bool() const;
};
#define SECTION(name) if (const Section &section = Section(name))

void runnerEntersOneSection() {
  nvrtcProgram prog;
  SECTION("float") { nvrtcCreateProgram(&prog, "", "f.cu", 0, nullptr, nullptr); }
  SECTION("double") { nvrtcCreateProgram(&prog, "", "d.cu", 0, nullptr, nullptr); }
  nvrtcDestroyProgram(&prog);
}
