#include <iostream>
#include <nvrtc.h>
#include <stdexcept>
#include <string>
#include <vector>

void printed_every_time(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  char *log = new char[size];
  nvrtcGetProgramLog(prog, log); // FINDING: only if size > 1
  std::cout << "compiler says: " << log << '\n'; // NOTE: empty or not
  delete[] log;
}
// CHECK-FIXES: if (size > 1) {
// CHECK-FIXES-NEXT: char *log = new char[size];
// CHECK-FIXES: delete[] log;
// CHECK-FIXES-NEXT: }
// CHECK-FIXES-NEXT: }

void sized_string_is_never_empty(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::string log(size, '\0');
  nvrtcGetProgramLog(prog, log.data()); // FINDING: an empty log has size 1
  if (!log.empty())
    std::cerr << log;
}

void only_after_failure(nvrtcProgram prog) {
  if (nvrtcCompileProgram(prog, 0, nullptr) == NVRTC_SUCCESS)
    return;
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // STRICT: an empty log has size 1
  throw std::runtime_error(log.data());
}

void tested_too_late(nvrtcProgram prog, int &warnings) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING: an empty log has size 1
  std::cerr << "compiler says: " << log.data() << '\n';
  if (size > 1)
    ++warnings;
}
