// COMMAND-ONLY: the logging and error headers are missing.
#include "base/logging.h"
#include <nvrtc.h>
#include <vector>

#define RAISE(text)                                                            \
  do {                                                                         \
    throw base::Error(text, base::trace());                                    \
  } while (0)

void fatalLog(nvrtcProgram prog, std::vector<char> &ptx) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    LOG(FATAL) << "no kernel";
  nvrtcGetPTX(prog, ptx.data());
}

void warningLog(nvrtcProgram prog, std::vector<char> &ptx) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    LOG(WARNING) << "no kernel";
  nvrtcGetPTX(prog, ptx.data()); // FINDING: after the compile failed
}

void throwLostInMacro(nvrtcProgram prog, std::vector<char> &ptx) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    RAISE("no kernel");
  nvrtcGetPTX(prog, ptx.data());
}

void bindingWithoutType(nvrtcProgram prog, std::vector<char> &ptx) {
  auto [first, second] = base::pair();
  base::use(first, second);
  nvrtcCompileProgram(prog, 0, nullptr);
  nvrtcGetPTX(prog, ptx.data()); // FINDING: was not checked
}
