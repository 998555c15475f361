// The buffer holds PTX whenever the link succeeds.
#include <cstdio>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <vector>

static bool link(nvJitLinkHandle linker, std::vector<char> &code) {
  if (nvJitLinkAddData(linker, NVJITLINK_INPUT_LTOIR, code.data(), code.size(), "ir") ||
      nvJitLinkComplete(linker))
    return false;
  size_t size = 0;
  nvJitLinkGetLinkedPtxSize(linker, &size);
  code.resize(size);
  nvJitLinkGetLinkedPtx(linker, code.data());
  return true;
}

bool save(nvrtcProgram prog, nvJitLinkHandle linker, FILE *file) {
  size_t size = 0;
  nvrtcGetLTOIRSize(prog, &size);
  std::vector<char> code(size);
  nvrtcGetLTOIR(prog, code.data());
  const bool linked = link(linker, code);
  fwrite(code.data(), 1, code.size() - 1, file); // STRICT: last byte is data
  return linked;
}
