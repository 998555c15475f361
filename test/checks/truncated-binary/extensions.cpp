// One text cannot equal two others, so LTO IR never loses its last byte.
#include <cstdio>
#include <cstring>
#include <nvrtc.h>
#include <vector>

void save(nvrtcProgram prog, const char *path, FILE *out) {
  const char *dot = strrchr(path, '.');
  const bool text = dot && strcmp(dot + 1, "ptx") == 0;
  const bool lto = dot && strcmp(dot + 1, "ltoir") == 0;
  if (!lto)
    return;
  size_t size = 0;
  nvrtcGetLTOIRSize(prog, &size);
  std::vector<char> code(size);
  nvrtcGetLTOIR(prog, code.data()); // SITE: safe
  fwrite(code.data(), 1, text ? size - 1 : size, out);
}
