// COMMAND-ONLY: the logging header is missing.
#include "base/logging.h"
#include <cstdio>
#include <nvrtc.h>
#include <string>

static std::string logOf(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::string log(size, ' ');
  nvrtcGetProgramLog(prog, &log[0]); // STRICT:
  return log;
}

void messageOfAssertion(nvrtcProgram prog) {
  CHECK_EQ(nvrtcCompileProgram(prog, 0, nullptr), NVRTC_SUCCESS) << logOf(prog);
}

void statusFromCaller(nvrtcResult status, nvrtcProgram prog) {
  if (status == NVRTC_SUCCESS)
    return;
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::string log(size, ' ');
  nvrtcGetProgramLog(prog, &log[0]); // STRICT:
  puts(log.c_str());
}

void flagFromCaller(int verbose, nvrtcProgram prog) {
  if (verbose == 0)
    return;
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::string log(size, ' ');
  nvrtcGetProgramLog(prog, &log[0]); // FINDING:
  puts(log.c_str());
}

void trim(std::string &text);

std::string trimmedElsewhere(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::string log(size, ' ');
  nvrtcGetProgramLog(prog, &log[0]); // STRICT:
  trim(log);
  return log;
}
