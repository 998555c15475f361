#include <cstdlib>
#include <cuda.h>
#include <nvrtc.h>
#include <string>
#include <vector>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void name_after_destroy(nvrtcProgram prog, CUmodule module, CUfunction *kernel) {
  const char *name;
  CHECK(nvrtcGetLoweredName(prog, "k<int>", &name)); // NOTE: it is obtained here
  CHECK(nvrtcDestroyProgram(&prog)); // NOTE: it is freed here
  CHECK(cuModuleGetFunction(kernel, module, name)); // FINDING: the lowered name is used after
}
// CHECK-FIXES-LABEL: void name_after_destroy
// CHECK-FIXES: std::string [[COPY:[a-z_]+]]
// CHECK-FIXES: [[COPY]].c_str()

void name_copied(nvrtcProgram prog, CUmodule module, CUfunction *kernel) {
  const char *borrowed;
  CHECK(nvrtcGetLoweredName(prog, "k<int>", &borrowed));
  const std::string name = borrowed;
  CHECK(nvrtcDestroyProgram(&prog));
  CHECK(cuModuleGetFunction(kernel, module, name.c_str()));
}

std::string name_copied_late(nvrtcProgram prog) {
  const char *name;
  CHECK(nvrtcGetLoweredName(prog, "k<int>", &name));
  CHECK(nvrtcDestroyProgram(&prog));
  return name; // FINDING: the lowered name is used after
}

nvrtcResult option_of_inner_block(nvrtcProgram prog, int registers) {
  std::vector<const char *> options{"--std=c++17"};
  if (registers > 0) {
    std::string cap = "--maxrregcount=" + std::to_string(registers);
    options.push_back(cap.c_str());
  }
  return nvrtcCompileProgram(prog, options.size(), options.data()); // FINDING: storage that is gone
  // NO-FIX:
}

nvrtcResult option_of_outer_block(nvrtcProgram prog, int registers) {
  std::vector<const char *> options{"--std=c++17"};
  std::string cap;
  if (registers > 0) {
    cap = "--maxrregcount=" + std::to_string(registers);
    options.push_back(cap.c_str());
  }
  return nvrtcCompileProgram(prog, options.size(), options.data());
}

nvrtcResult option_of_temporary(nvrtcProgram prog, const std::string &folder) {
  const char *options[] = {("-I" + folder).c_str()};
  return nvrtcCompileProgram(prog, 1, options); // FINDING: storage that is gone
}

nvrtcResult options_of_loop_copies(nvrtcProgram prog, const std::vector<std::string> &flags) {
  std::vector<const char *> options;
  for (std::string flag : flags)
    options.push_back(flag.c_str());
  return nvrtcCompileProgram(prog, options.size(), options.data()); // FINDING: storage that is gone
}

nvrtcResult options_of_loop_references(nvrtcProgram prog, const std::vector<std::string> &flags) {
  std::vector<const char *> options;
  for (const std::string &flag : flags)
    options.push_back(flag.c_str());
  return nvrtcCompileProgram(prog, options.size(), options.data());
}

nvrtcResult temporary_lasts_for_the_call(nvrtcProgram *prog, const std::string &body) {
  return nvrtcCreateProgram(prog, (body + "\n").c_str(), "k.cu", 0, nullptr, nullptr);
}

class ValuesDieFirst {
public:
  ValuesDieFirst() {
    CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    void *values[] = {errors, reinterpret_cast<void *>(sizeof errors)};
    CHECK(cuLinkCreate(2, keys, values, &state));
  }
  ~ValuesDieFirst() { cuLinkDestroy(state); }
  CUresult add(const char *path) {
    return cuLinkAddFile(state, CU_JIT_INPUT_CUBIN, path, 0, nullptr, nullptr); // FINDING: given to cuLinkCreate
  }

private:
  char errors[2048] = {};
  CUlinkState state = nullptr;
};

class OnlyKeysDie {
public:
  OnlyKeysDie() {
    CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    CHECK(cuLinkCreate(2, keys, values, &state));
  }
  ~OnlyKeysDie() { cuLinkDestroy(state); }
  CUresult add(const char *path) {
    return cuLinkAddFile(state, CU_JIT_INPUT_CUBIN, path, 0, nullptr, nullptr);
  }

private:
  char errors[2048] = {};
  void *values[2] = {errors, reinterpret_cast<void *>(sizeof errors)};
  CUlinkState state = nullptr;
};
