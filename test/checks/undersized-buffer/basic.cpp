#include <array>
#include <cstdio>
#include <cstdlib>
#include <nvrtc.h>
#include <string>
#include <vector>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void fixed_array(nvrtcProgram prog) {
  size_t size = 0;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  char log[4096];
  // CHECK-FIXES-NOT: log[4096]
  if (size > 1) {
    CHECK(nvrtcGetProgramLog(prog, log)); // FINDING: holds 4096 bytes
    std::puts(log);
  }
}

std::vector<char> reserve_only(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  std::vector<char> cubin;
  cubin.reserve(size);
  // CHECK-FIXES: cubin.resize(size);
  CHECK(nvrtcGetCUBIN(prog, cubin.data())); // FINDING: reserved but not resized
  return cubin;
}

void one_character(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  char *ptx = new char(size);
  // CHECK-FIXES: char *ptx = new char[size];
  CHECK(nvrtcGetPTX(prog, ptx)); // FINDING: holds 1 byte
  std::puts(ptx);
  delete ptx;
  // CHECK-FIXES: delete[] ptx;
}

std::vector<char> size_of_other_output(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size)); // NOTE: this is the size of the PTX
  // CHECK-FIXES: CHECK(nvrtcGetCUBINSize(prog, &code_size));
  // CHECK-FIXES: cubin(std::max<size_t>(code_size, size));
  std::vector<char> cubin(size);
  CHECK(nvrtcGetCUBIN(prog, cubin.data())); // FINDING: is sized for the PTX
  return cubin;
}

std::string sized_before_compile(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  std::vector<char> log(size);
  if (nvrtcCompileProgram(prog, 0, nullptr) == NVRTC_SUCCESS)
    return {};
  CHECK(nvrtcGetProgramLog(prog, log.data())); // FINDING: before the last compile
  return log.data();
}

static void fill(nvrtcProgram prog, char *out) {
  CHECK(nvrtcGetProgramLog(prog, out)); // FINDING: holds 512 bytes
  // NO-FIX:
}

std::string through_helper(nvrtcProgram prog) {
  std::array<char, 512> log{};
  fill(prog, log.data());
  return log.data();
}

std::string terminator_slot(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  std::string ptx(size - 1, '\0');
  CHECK(nvrtcGetPTX(prog, &ptx[0])); // SITE: safe
  return ptx;
}

std::string no_slot_for_binary(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetLTOIRSize(prog, &size));
  std::string ir(size - 1, '\0');
  CHECK(nvrtcGetLTOIR(prog, &ir[0])); // FINDING: is one byte short
  return ir;
}

void appended_at_offset(nvrtcProgram prog, std::string &out) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  const size_t start = out.size();
  out.resize(start + size);
  CHECK(nvrtcGetPTX(prog, &out[start])); // SITE: safe
  out.back() = '\n';
}

std::vector<char> paired_by_pointer(nvrtcProgram prog, bool sass) {
  const auto query = sass ? nvrtcGetCUBINSize : nvrtcGetPTXSize;
  const auto fetch = sass ? nvrtcGetCUBIN : nvrtcGetPTX;
  size_t size;
  CHECK(query(prog, &size));
  std::vector<char> code(size);
  CHECK(fetch(prog, code.data())); // SITE: safe
  return code;
}
