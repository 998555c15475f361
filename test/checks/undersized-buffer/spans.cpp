// FLAGS: -std=c++20
#include <nvrtc.h>
#include <span>

struct Bytes : std::span<char> {
  explicit Bytes(size_t count) : std::span<char>(new char[count], count) {}
  char *start() { return data(); }
  void forget(std::span<char> other) { std::span<char>::operator=(other); }
};

void whole(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::span<char> ptx(new char[size], size);
  nvrtcGetPTX(prog, ptx.data()); // SITE: safe
}

void overstated(nvrtcProgram prog, size_t claimed) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::span<char> ptx(new char[16], claimed);
  if (ptx.size() >= size && claimed)
    nvrtcGetPTX(prog, ptx.data() + 1); // SITE: unknown
}

void derived(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  Bytes ptx(size);
  nvrtcGetPTX(prog, ptx.data());  // SITE: safe
  nvrtcGetPTX(prog, ptx.start()); // SITE: safe
}

void replaced(nvrtcProgram prog, std::span<char> other) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  Bytes ptx(size);
  ptx.forget(other);
  nvrtcGetPTX(prog, ptx.data()); // SITE: unknown
}

struct Region {
  void *start;
  size_t length;
};

static void fill(nvrtcProgram prog, Region into) {
  nvrtcGetCUBIN(prog, static_cast<char *>(into.start)); // SITE: safe
}

static void passOn(nvrtcProgram prog, Region into) { fill(prog, into); }

void copiedRegion(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcGetCUBINSize(prog, &size);
  passOn(prog, {new char[size], size});
}
