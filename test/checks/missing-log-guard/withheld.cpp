#include <cstdio>
#include <nvrtc.h>
#include <vector>

void resetsTheColour(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  // NO-FIX:
  std::printf("%s\033[0m\n", log.data());
}

void endsARecord(nvrtcProgram prog) {
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  // NO-FIX:
  std::printf("%s\nEND\n", log.data());
}

void printsToAFile(nvrtcProgram prog) {
  std::freopen("build.txt", "w", stdout);
  size_t size;
  nvrtcGetProgramLogSize(prog, &size);
  std::vector<char> log(size);
  nvrtcGetProgramLog(prog, log.data()); // FINDING:
  // NO-FIX:
  std::printf("log: %s\n", log.data());
}
