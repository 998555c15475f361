#include <cstdio>
#include <cstdlib>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <string>
#include <vector>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void verify(nvrtcResult status);

std::vector<char> failure_falls_through(nvrtcProgram prog) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS) // NOTE: this compile fails
    std::puts("compile failed");
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::vector<char> ptx(size);
  CHECK(nvrtcGetPTX(prog, ptx.data())); // FINDING: after the compile failed
  return ptx;
}

std::vector<char> checker_out_of_view(nvrtcProgram prog) {
  verify(nvrtcCompileProgram(prog, 0, nullptr));
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::vector<char> ptx(size);
  CHECK(nvrtcGetPTX(prog, ptx.data()));
  return ptx;
}

std::vector<char> cubin_of_virtual_target(nvrtcProgram prog, int arch) {
  const std::string flag = "--gpu-architecture=compute_" + std::to_string(arch);
  const char *options[] = {flag.c_str()};
  CHECK(nvrtcCompileProgram(prog, 1, options));
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  std::vector<char> cubin(size);
  CHECK(nvrtcGetCUBIN(prog, cubin.data())); // FINDING: a virtual architecture
  return cubin;
}

std::vector<char> output_follows_target(nvrtcProgram prog, bool sass) {
  const char *options[] = {sass ? "-arch=sm_80" : "-arch=compute_80"};
  CHECK(nvrtcCompileProgram(prog, 1, options));
  size_t size;
  CHECK(sass ? nvrtcGetCUBINSize(prog, &size) : nvrtcGetPTXSize(prog, &size));
  std::vector<char> code(size);
  CHECK(sass ? nvrtcGetCUBIN(prog, code.data()) : nvrtcGetPTX(prog, code.data()));
  return code;
}

std::vector<char> link_status_dropped(nvJitLinkHandle linker) {
  nvJitLinkComplete(linker);
  size_t size;
  CHECK(nvJitLinkGetLinkedCubinSize(linker, &size));
  std::vector<char> cubin(size);
  CHECK(nvJitLinkGetLinkedCubin(linker, cubin.data())); // FINDING: status was not checked
  return cubin;
}
