// A pair holds its own element types, whatever it is made from.
#include <nvrtc.h>
#include <string>
#include <utility>

std::pair<std::string, int> direct(nvrtcProgram prog) {
  const char *name = nullptr;
  nvrtcGetLoweredName(prog, "k", &name);
  std::pair<std::string, int> result{name, 1};
  nvrtcDestroyProgram(&prog);
  return result;
}

std::pair<std::string, int> converted(nvrtcProgram prog) {
  const char *name = nullptr;
  nvrtcGetLoweredName(prog, "k", &name);
  std::pair<std::string, int> result = std::make_pair(name, 1);
  nvrtcDestroyProgram(&prog);
  return result;
}

std::pair<const char *, int> kept(nvrtcProgram prog) {
  const char *name = nullptr;
  nvrtcGetLoweredName(prog, "k", &name);
  std::pair<const char *, int> result{name, 1};
  nvrtcDestroyProgram(&prog); // FINDING: is left to the caller
  return result;
}
