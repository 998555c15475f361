#include <cstdlib>
#include <cuda.h>
#include <memory>
#include <nvrtc.h>
#include <stdexcept>
#include <vector>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

static void must(nvrtcResult status) {
  if (status != NVRTC_SUCCESS)
    throw std::runtime_error(nvrtcGetErrorString(status));
}

void failure_throws(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr)); // FINDING: when the compile fails
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS) {
    throw std::runtime_error("bad kernel"); // NOTE: an exception leaves
  }
  CHECK(nvrtcDestroyProgram(&prog));
}
// CHECK-FIXES-LABEL: void failure_throws
// CHECK-FIXES: != NVRTC_SUCCESS) {
// CHECK-FIXES-NEXT: nvrtcDestroyProgram(&prog);
// CHECK-FIXES-NEXT: throw

void checker_throws(const char *source) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr)); // FINDING: when the compile fails
  // CHECK-FIXES: std::unique_ptr<nvrtcProgram, decltype(&nvrtcDestroyProgram)> prog_owner(
  // CHECK-FIXES: must(nvrtcDestroyProgram(prog_owner.release()));
  must(nvrtcCompileProgram(prog, 0, nullptr));
  must(nvrtcDestroyProgram(&prog));
}

size_t last_call_outside_try(const char *source) {
  nvrtcProgram prog = nullptr;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr)); // STRICT:
  try {
    must(nvrtcCompileProgram(prog, 0, nullptr));
  } catch (...) {
    nvrtcDestroyProgram(&prog);
    throw;
  }
  size_t size = 0;
  must(nvrtcGetPTXSize(prog, &size));
  must(nvrtcDestroyProgram(&prog));
  return size;
}

void scope_guard(const char *source) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  auto destroy = [](nvrtcProgram *p) { nvrtcDestroyProgram(p); };
  std::unique_ptr<nvrtcProgram, decltype(destroy)> guard(&prog, destroy);
  must(nvrtcCompileProgram(prog, 0, nullptr));
}

void kept_in_a_container(const char *source, std::vector<nvrtcProgram> &all) {
  nvrtcProgram prog;
  must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr));
  all.push_back(prog);
}

class ThrowsWhileBuilt {
public:
  explicit ThrowsWhileBuilt(const char *source) {
    must(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr)); // FINDING:
    must(nvrtcCompileProgram(prog, 0, nullptr));
  }
  ~ThrowsWhileBuilt() { nvrtcDestroyProgram(&prog); }

private:
  nvrtcProgram prog = nullptr;
};

struct Owner {
  nvrtcProgram prog = nullptr;
  ~Owner() { nvrtcDestroyProgram(&prog); }
};

class MemberCleansUp {
public:
  explicit MemberCleansUp(const char *source) {
    must(nvrtcCreateProgram(&owner.prog, source, "k.cu", 0, nullptr, nullptr));
    must(nvrtcCompileProgram(owner.prog, 0, nullptr));
  }

private:
  Owner owner;
};

CUresult link_state(const char *path, CUmodule *module) {
  CUlinkState link;
  CUresult status = cuLinkCreate(0, nullptr, nullptr, &link); // FINDING: call cuLinkDestroy
  if (status != CUDA_SUCCESS)
    return status;
  void *image = nullptr;
  size_t size = 0;
  status = cuLinkAddFile(link, CU_JIT_INPUT_CUBIN, path, 0, nullptr, nullptr);
  if (status == CUDA_SUCCESS)
    status = cuLinkComplete(link, &image, &size);
  if (status == CUDA_SUCCESS)
    status = cuModuleLoadData(module, image);
  return status;
}
// CHECK-FIXES-LABEL: CUresult link_state
// CHECK-FIXES: status = cuModuleLoadData(module, image);
// CHECK-FIXES-NEXT: cuLinkDestroy(link);

const char *name_needs_its_program(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr)); // FINDING:
  // NO-FIX:
  CHECK(nvrtcAddNameExpression(prog, "k<int>"));
  CHECK(nvrtcCompileProgram(prog, 0, nullptr));
  const char *name;
  CHECK(nvrtcGetLoweredName(prog, "k<int>", &name));
  return name;
}
