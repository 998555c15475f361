#include <cstdio>
#include <cstdlib>
#include <hip/hiprtc.h>
#include <string>
#include <vector>

std::string exact_size(hiprtcProgram prog) {
  size_t size = 0;
  hiprtcGetProgramLogSize(prog, &size);
  if (size == 0)
    return "";
  std::vector<char> log(size); // NOTE: exactly the log's size
  // CHECK-FIXES: std::vector<char> log(size + 1);
  hiprtcGetProgramLog(prog, log.data());
  return std::string(log.data()); // FINDING: hiprtc writes no terminator
}

std::string read_with_its_size(hiprtcProgram prog) {
  size_t size = 0;
  hiprtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  hiprtcGetProgramLog(prog, log.data());
  return std::string(log.data(), size);
}

void string_has_its_own(hiprtcProgram prog) {
  size_t size = 0;
  hiprtcGetProgramLogSize(prog, &size);
  std::string log(size, '\0');
  hiprtcGetProgramLog(prog, log.data());
  std::puts(log.c_str());
}
