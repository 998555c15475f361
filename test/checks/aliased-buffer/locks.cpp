#include <mutex>
#include <nvrtc.h>
#include <thread>

static char shared[65536];
static std::mutex outer, inner;
std::thread worker;

void released(nvrtcProgram prog) {
  { std::lock_guard<std::mutex> held(outer); }
  nvrtcGetPTX(prog, shared); // FINDING: without a lock
}

void outer_still_held(nvrtcProgram prog) {
  std::lock_guard<std::mutex> held(outer);
  inner.lock();
  inner.unlock();
  nvrtcGetPTX(prog, shared);
}

static std::unique_lock<std::mutex> take() {
  std::unique_lock<std::mutex> held(outer);
  return held;
}

void handed_on(nvrtcProgram prog) {
  auto held = take();
  nvrtcGetPTX(prog, shared);
}
