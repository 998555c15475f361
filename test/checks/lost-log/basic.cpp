#include <nvrtc.h>
#include <stdexcept>
#include <string>

static void must(nvrtcResult status) {
  if (status != NVRTC_SUCCESS)
    throw std::runtime_error(nvrtcGetErrorString(status));
}

struct Owner {
  nvrtcProgram prog = nullptr;
  ~Owner() { nvrtcDestroyProgram(&prog); } // NOTE: the program is destroyed here
};

static std::string log_of(nvrtcProgram prog) {
  size_t size = 0;
  must(nvrtcGetProgramLogSize(prog, &size));
  std::string log(size - 1, '\0');
  must(nvrtcGetProgramLog(prog, log.data()));
  return log;
}

void owner_takes_the_log_with_it(const char *source) {
  Owner unit;
  must(nvrtcCreateProgram(&unit.prog, source, "k.cu", 0, nullptr, nullptr));
  must(nvrtcCompileProgram(unit.prog, 0, nullptr)); // FINDING: its log is never read
}

void log_in_the_exception(const char *source) {
  Owner unit;
  must(nvrtcCreateProgram(&unit.prog, source, "k.cu", 0, nullptr, nullptr));
  if (nvrtcCompileProgram(unit.prog, 0, nullptr) != NVRTC_SUCCESS)
    throw std::runtime_error(log_of(unit.prog));
}

void log_in_the_handler(const char *source) {
  Owner unit;
  must(nvrtcCreateProgram(&unit.prog, source, "k.cu", 0, nullptr, nullptr));
  try {
    must(nvrtcCompileProgram(unit.prog, 0, nullptr));
  } catch (const std::runtime_error &) {
    throw std::runtime_error(log_of(unit.prog));
  }
}

void log_for_source_errors(const char *source) {
  Owner unit;
  must(nvrtcCreateProgram(&unit.prog, source, "k.cu", 0, nullptr, nullptr));
  const nvrtcResult status = nvrtcCompileProgram(unit.prog, 0, nullptr);
  if (status == NVRTC_ERROR_COMPILATION)
    throw std::runtime_error(log_of(unit.prog));
  must(status);
}

void caller_holds_the_program(Owner &unit) { must(nvrtcCompileProgram(unit.prog, 0, nullptr)); }
