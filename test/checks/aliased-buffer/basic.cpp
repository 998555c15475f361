// FLAGS: -D_GLIBCXX_USE_CXX11_ABI=0
#include <cstdio>
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include <vector>

void code_overwritten_by_log(nvrtcProgram prog, CUmodule *module) {
  size_t ptxSize, logSize;
  nvrtcGetPTXSize(prog, &ptxSize);
  nvrtcGetProgramLogSize(prog, &logSize);
  std::vector<char> scratch(ptxSize + logSize);
  char *ptx = scratch.data();
  char *log = scratch.data();
  nvrtcGetPTX(prog, ptx);
  if (logSize > 1) {
    nvrtcGetProgramLog(prog, log); // FINDING: overwrites the PTX
    std::puts(log);
  }
  cuModuleLoadData(module, ptx); // NOTE: it is read here
}

void reused_after_last_read(nvrtcProgram prog, CUmodule *module) {
  size_t size;
  std::vector<char> scratch;
  nvrtcGetProgramLogSize(prog, &size);
  if (size > 1) {
    scratch.resize(size);
    nvrtcGetProgramLog(prog, scratch.data());
    std::puts(scratch.data());
  }
  nvrtcGetPTXSize(prog, &size);
  scratch.resize(size);
  nvrtcGetPTX(prog, scratch.data());
  cuModuleLoadData(module, scratch.data());
}

const char *static_buffer_returned(nvrtcProgram prog) {
  thread_local std::vector<char> ptx;
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  ptx.resize(size);
  nvrtcGetPTX(prog, ptx.data()); // FINDING: is static and is returned
  return ptx.data();
}

std::string copy_shares_its_characters(nvrtcProgram prog) {
  size_t size;
  nvrtcGetCUBINSize(prog, &size);
  const std::string blank(size, '\0');
  std::string cubin = blank; // NOTE: the copy is made here
  nvrtcGetCUBIN(prog, const_cast<char *>(cubin.c_str())); // FINDING: old ABI
  // CHECK-FIXES: nvrtcGetCUBIN(prog, {{&cubin\[0\]|cubin.data\(\)}});
  return cubin;
}
