#include <dlfcn.h>
#include <nvrtc.h>
#include <vector>

using Query = nvrtcResult (*)(nvrtcProgram, size_t *);
using Fetch = nvrtcResult (*)(nvrtcProgram, char *);

struct Table {
  Query size = nullptr;
  Fetch text = nullptr;
  Fetch log = nullptr;
  Fetch either = nullptr;
};
extern Table table;

template <typename Pointer>
void bind(void *library, const char *name, Pointer &into) {
  into = reinterpret_cast<Pointer>(dlsym(library, name));
}

void load(void *library, bool binary) {
  table.size = reinterpret_cast<Query>(dlsym(library, "nvrtcGetPTXSize"));
  *(void **)&table.text = dlsym(library, "nvrtcGetPTX");
  bind(library, "nvrtcGetProgramLog", table.log);
  table.either = (Fetch)dlsym(library, "nvrtcGetPTX");
  if (binary)
    table.either = (Fetch)dlsym(library, "nvrtcGetCUBIN");
}

void sized(nvrtcProgram prog) {
  size_t size = 0;
  table.size(prog, &size);
  std::vector<char> ptx(size);
  table.text(prog, ptx.data()); // SITE: safe
}

void fixed(nvrtcProgram prog) {
  char log[64];
  table.log(prog, log); // FINDING: holds 64 bytes
}

void ambiguous(nvrtcProgram prog) {
  size_t size = 0;
  table.size(prog, &size);
  std::vector<char> image(size);
  table.either(prog, image.data());
}
