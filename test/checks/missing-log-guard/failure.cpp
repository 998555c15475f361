#include <iostream>
#include <nvrtc.h>
#include <stdexcept>
#include <string>
#include <vector>

void always_fetched(nvrtcProgram prog) {
  const nvrtcResult status = nvrtcCompileProgram(prog, 0, nullptr);
  size_t size = 0;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  if (status != NVRTC_SUCCESS)
    throw std::runtime_error(log.data());
}

void checker(int status, nvrtcProgram prog) {
  if (status == 0)
    return;
  size_t size = 0;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // STRICT:
  std::cerr << log.data() << '\n';
  throw status;
}

std::string indent(const char *text);

void formatted_and_shown(nvrtcProgram prog, bool verbose) {
  if (!verbose)
    return;
  size_t size = 0;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  std::cerr << indent(log.data()) << '\n';
}
