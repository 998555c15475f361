#include <cassert>
#include <cstdlib>
#include <nvrtc.h>
#include <stdexcept>
#include <vector>

std::vector<char> asserted(nvrtcProgram prog) {
  const nvrtcResult status = nvrtcCompileProgram(prog, 0, nullptr);
  assert(status == NVRTC_SUCCESS);
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data());
  return ptx;
}

std::vector<char> kept_in_a_flag(nvrtcProgram prog) {
  bool good = true;
  good &= nvrtcCompileProgram(prog, 0, nullptr) == NVRTC_SUCCESS;
  size_t size;
  good &= nvrtcGetPTXSize(prog, &size) == NVRTC_SUCCESS;
  if (!good)
    return {};
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data());
  return ptx;
}

std::vector<char> switched_on(nvrtcProgram prog) {
  switch (nvrtcCompileProgram(prog, 0, nullptr)) {
  case NVRTC_SUCCESS:
    break;
  default:
    throw std::runtime_error("bad kernel");
  }
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data());
  return ptx;
}

std::vector<char> retried(nvrtcProgram prog, const char *const *fallback) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS &&
      nvrtcCompileProgram(prog, 1, fallback) != NVRTC_SUCCESS)
    return {};
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data());
  return ptx;
}

std::vector<char> tested_after_the_fetch(nvrtcProgram prog) {
  const nvrtcResult status = nvrtcCompileProgram(prog, 0, nullptr);
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data());
  if (status != NVRTC_SUCCESS)
    throw std::runtime_error("bad kernel");
  return ptx;
}

std::vector<char> output_follows_option(nvrtcProgram prog, bool lto) {
  std::vector<const char *> options{"-arch=sm_80"};
  if (lto)
    options.push_back("-dlto");
  if (nvrtcCompileProgram(prog, options.size(), options.data()) != NVRTC_SUCCESS)
    std::abort();
  size_t size;
  lto ? nvrtcGetLTOIRSize(prog, &size) : nvrtcGetCUBINSize(prog, &size);
  std::vector<char> code(size);
  lto ? nvrtcGetLTOIR(prog, code.data()) : nvrtcGetCUBIN(prog, code.data());
  return code;
}
