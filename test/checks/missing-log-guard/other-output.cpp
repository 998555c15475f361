// A guard may skip the log and what frames it, and nothing else.
#include <cstdio>
#include <fstream>
#include <nvrtc.h>
#include <string>
#include <vector>

void writeStatusFile(const char *text);

void unrelatedLine(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  // NO-FIX:
  puts("kernel built");
  puts(log.data());
}

void heading(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  // CHECK-FIXES: if (size > 1) {
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  puts("compiler log:");
  printf("-----\n");
  puts(log.data());
}

void createsFile(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  // NO-FIX:
  std::ofstream("build.txt") << log.data();
}

void callsWriter(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  // NO-FIX:
  writeStatusFile(log.data());
}

void replacesCallersText(nvrtcProgram prog, std::string *text) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  // NO-FIX:
  text->assign(log.data(), size);
}
