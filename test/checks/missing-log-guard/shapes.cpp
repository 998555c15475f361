#include <nvrtc.h>
#include <nvvm.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>

#define CHECK(call) do { if ((call) != 0) std::abort(); } while (0)
void report(const std::string &);

void emptyOnSizedString(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  std::string log(n, '\0');
  CHECK(nvrtcGetProgramLog(p, &log[0])); // FINDING:
  if (!log.empty())
    std::cerr << "warnings: " << log.c_str();
}

void emptyOnTrimmedString(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  std::string log(n, '\0');
  CHECK(nvrtcGetProgramLog(p, &log[0]));
  log.pop_back();
  if (!log.empty())
    std::cerr << "warnings: " << log;
}

void testedWithStrlen(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  std::vector<char> log(n);
  CHECK(nvrtcGetProgramLog(p, log.data()));
  if (std::strlen(log.data()) >= 2)
    std::puts(log.data());
}

void testedThroughPointer(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  char *log = new char[n];
  CHECK(nvrtcGetProgramLog(p, log));
  if (*log)
    std::puts(log);
  delete[] log;
}

void guardKeptInFlag(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  const bool hasLog = n >= 2;
  if (!hasLog)
    return;
  std::vector<char> log(n);
  CHECK(nvrtcGetProgramLog(p, log.data()));
  std::puts(log.data());
}

void earlyReturnOnZero(nvvmProgram p) {
  size_t n;
  CHECK(nvvmGetProgramLogSize(p, &n));
  if (n == 0) // CHECK-FIXES: if (n <= 1)
    return;
  std::vector<char> log(n);
  CHECK(nvvmGetProgramLog(p, log.data())); // FINDING:
  std::puts(log.data());
}

void neverRead(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  std::vector<char> log(n);
  CHECK(nvrtcGetProgramLog(p, log.data())); // FINDING:
}

std::string handedBackClean(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  std::vector<char> log(n);
  CHECK(nvrtcGetProgramLog(p, log.data())); // STRICT:
  return log.data();
}

std::string handedBackWithTerminator(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  std::string log(n, '\0');
  CHECK(nvrtcGetProgramLog(p, &log[0])); // FINDING:
  // NO-FIX:
  return log;
}

static void dump(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  std::vector<char> log(n);
  CHECK(nvrtcGetProgramLog(p, log.data())); // STRICT:
  std::puts(log.data());
}
void dumpsOnlyOnFailure(nvrtcProgram p) {
  if (nvrtcCompileProgram(p, 0, nullptr) != NVRTC_SUCCESS)
    dump(p);
}

void guardEndsBeforeTheExit(nvrtcProgram p) {
  const nvrtcResult status = nvrtcCompileProgram(p, 0, nullptr);
  size_t n;
  CHECK(nvrtcGetProgramLogSize(p, &n));
  char *log = new char[n];
  CHECK(nvrtcGetProgramLog(p, log)); // FINDING:
  std::puts(log);
  // CHECK-FIXES: {{^    }}std::puts(log);
  // CHECK-FIXES: {{^  }}if (status != NVRTC_SUCCESS)
  if (status != NVRTC_SUCCESS)
    std::exit(1);
  delete[] log;
}

void verboseOrFailed(nvrtcProgram p, bool verbose) {
  const bool failed = nvrtcCompileProgram(p, 0, nullptr) != NVRTC_SUCCESS;
  if (failed || verbose) {
    size_t n;
    CHECK(nvrtcGetProgramLogSize(p, &n));
    std::vector<char> log(n);
    CHECK(nvrtcGetProgramLog(p, log.data())); // FINDING:
    std::printf("log: %s\n", log.data());
  }
}

void allFaultsAtOnce(nvrtcProgram p) {
  char log[4096];
  CHECK(nvrtcGetProgramLog(p, log)); // FINDING:
  std::printf("log: %s\n", log);
}
