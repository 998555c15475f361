#include <array>
#include <cuda.h>
#include <iterator>
#include <nvrtc.h>
#include <vector>

CUresult log_size_by_address(CUmodule *module, const char *ptx) {
  char log[8192];
  size_t size = sizeof log;
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, &size}; // NOTE: the address is passed here
  // CHECK-FIXES: void *values[] = {log, {{[^&]*}}size{{\)*}}};
  return cuModuleLoadDataEx(module, ptx, 2, keys, values); // FINDING: the address of the size
}

CUresult log_size_by_value(CUmodule *module, const char *ptx) {
  std::vector<char> log(8192);
  std::vector<CUjit_option> keys{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  std::vector<void *> values{log.data(), reinterpret_cast<void *>(log.size())};
  return cuModuleLoadDataEx(module, ptx, keys.size(), keys.data(), values.data());
}

void size_slot_reused_in_loop(std::vector<CUmodule> &modules, const char **images) {
  char log[4096];
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log)};
  for (size_t i = 0; i < modules.size(); ++i)
    cuModuleLoadDataEx(&modules[i], images[i], 2, keys, values); // FINDING: set the size again
}

nvrtcResult count_assumes_the_option(nvrtcProgram prog, bool lines) {
  std::vector<const char *> options{"--std=c++17"};
  if (lines)
    options.push_back("-lineinfo");
  return nvrtcCompileProgram(prog, 2, options.data()); // FINDING: the count is larger
  // CHECK-FIXES: nvrtcCompileProgram(prog, static_cast<int>(options.size()), options.data());
}

nvrtcResult count_past_std_array(nvrtcProgram prog) {
  const std::array<const char *, 2> options{"--std=c++17", "-lineinfo"};
  return nvrtcCompileProgram(prog, 3, options.data()); // FINDING: the count is larger
}

nvrtcResult count_from_std_size(nvrtcProgram prog) {
  const char *options[] = {"--std=c++17", "-lineinfo"};
  return nvrtcCompileProgram(prog, std::size(options), options);
}

nvrtcResult count_with_null(nvrtcProgram prog) {
  return nvrtcCompileProgram(prog, 1, nullptr); // FINDING: the count is larger
}
