#include <cstdlib>
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include <utility>
#include <vector>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

std::string null_on_one_path(const char *source, bool cached) {
  nvrtcProgram prog = nullptr;
  if (!cached) {
    CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
    CHECK(nvrtcAddNameExpression(prog, "k<int>"));
    CHECK(nvrtcCompileProgram(prog, 0, nullptr));
  }
  const char *name;
  CHECK(nvrtcGetLoweredName(prog, "k<int>", &name)); // FINDING: crashes nvrtcGetLoweredName
  std::string copy = name;
  if (prog)
    CHECK(nvrtcDestroyProgram(&prog));
  return copy;
}

void same_condition_twice(const char *source, bool cached) {
  nvrtcProgram prog;
  if (!cached)
    CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  if (!cached)
    CHECK(nvrtcDestroyProgram(&prog));
}

static void release(nvrtcProgram prog) { nvrtcDestroyProgram(&prog); }

size_t helper_destroys_a_copy(nvrtcProgram prog) {
  release(prog);
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size); // FINDING: is already destroyed
  return size;
}

struct Owner {
  nvrtcProgram prog = nullptr;
  ~Owner() {
    if (prog)
      nvrtcDestroyProgram(&prog);
  }
};

void outlives_its_owner(const char *source) {
  nvrtcProgram borrowed;
  {
    Owner owner;
    CHECK(nvrtcCreateProgram(&owner.prog, source, "k.cu", 0, nullptr, nullptr));
    borrowed = owner.prog;
  }
  nvrtcCompileProgram(borrowed, 0, nullptr); // FINDING: is already destroyed
}

void taken_from_its_owner(const char *source) {
  nvrtcProgram taken;
  {
    Owner owner;
    CHECK(nvrtcCreateProgram(&owner.prog, source, "k.cu", 0, nullptr, nullptr));
    taken = std::exchange(owner.prog, nullptr);
  }
  nvrtcCompileProgram(taken, 0, nullptr);
  nvrtcDestroyProgram(&taken);
}

void each_destroyed_once(std::vector<nvrtcProgram> &programs) {
  for (nvrtcProgram prog : programs)
    nvrtcDestroyProgram(&prog);
}

void link_state_destroyed(CUlinkState link, void **image, size_t *size) {
  cuLinkDestroy(link);
  cuLinkComplete(link, image, size); // FINDING: is already destroyed
}
