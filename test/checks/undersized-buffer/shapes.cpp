#include <nvrtc.h>
#include <nvvm.h>
#include <nvJitLink.h>
#include <cuda.h>
#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <vector>

#define CHECK(call) do { if ((call) != 0) std::abort(); } while (0)
void use(const char *);
bool fits(size_t);

void clamped(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  if (n > 1024) n = 1024;
  std::vector<char> ptx(n);
  CHECK(nvrtcGetPTX(p, ptx.data())); // FINDING: holds 1024 bytes
  use(ptx.data());
}

void sizedBeforeQuery(nvrtcProgram p) {
  size_t n = 0;
  std::vector<char> ptx(n);
  CHECK(nvrtcGetPTXSize(p, &n));
  CHECK(nvrtcGetPTX(p, ptx.data())); // FINDING: holds 0 bytes
  use(ptx.data());
}

void otherProgram(nvrtcProgram a, nvrtcProgram b) {
  size_t n;
  CHECK(nvrtcGetPTXSize(a, &n));
  auto ptx = std::make_unique<char[]>(n);
  CHECK(nvrtcGetPTX(b, ptx.get())); // FINDING: another program
}

void offsetEatsRoom(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  char *text = new char[n];
  std::memcpy(text, "// ", 3);
  CHECK(nvrtcGetPTX(p, text + 3)); // FINDING: less room
  delete[] text;
}

void stringOneShortForBinary(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetLTOIRSize(p, &n));
  std::string ir(n - 1, '\0');
  CHECK(nvrtcGetLTOIR(p, &ir[0])); // FINDING: one byte short
}

void stackOrHeap(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  char small[256];
  char *ptx = n <= sizeof small ? small : static_cast<char *>(std::malloc(n));
  CHECK(nvrtcGetPTX(p, ptx)); // SITE: safe
}

void offByOneBound(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  char ptx[256];
  if (n - 1 <= sizeof ptx)
    CHECK(nvrtcGetPTX(p, ptx)); // FINDING: holds 256 bytes
}

void grownByDoubling(nvrtcProgram p) {
  size_t n, room = 64;
  CHECK(nvrtcGetPTXSize(p, &n));
  while (room < n) room *= 2;
  std::vector<char> ptx(room);
  CHECK(nvrtcGetPTX(p, ptx.data())); // SITE: safe
}

void grownIfNeeded(nvrtcProgram p, std::vector<char> &scratch) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  if (scratch.size() < n) scratch.resize(n);
  CHECK(nvrtcGetPTX(p, scratch.data())); // SITE: safe
}

void roundedUpToWords(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetCUBINSize(p, &n));
  std::vector<unsigned> words((n + 3) / 4);
  CHECK(nvrtcGetCUBIN(p, reinterpret_cast<char *>(words.data()))); // SITE: safe
}

void boundTestedOutOfView(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  char ptx[4096];
  if (fits(n))
    CHECK(nvrtcGetPTX(p, ptx)); // SITE: unknown
}

void flagDerivedEarlier(nvrtcProgram p, int arch) {
  bool sass = false;
  if (arch >= 80) sass = true;
  size_t n;
  if (arch >= 80) CHECK(nvrtcGetCUBINSize(p, &n));
  else CHECK(nvrtcGetPTXSize(p, &n));
  std::vector<char> code(n);
  if (sass) CHECK(nvrtcGetCUBIN(p, code.data())); // SITE: safe
  else CHECK(nvrtcGetPTX(p, code.data())); // SITE: safe
}

void pairedByString(nvrtcProgram p, const std::string &kind) {
  size_t n;
  CHECK(kind == "ptx" ? nvrtcGetPTXSize(p, &n) : nvrtcGetCUBINSize(p, &n));
  std::vector<char> code(n);
  if (kind != "ptx") CHECK(nvrtcGetCUBIN(p, code.data())); // SITE: safe
  else CHECK(nvrtcGetPTX(p, code.data())); // SITE: safe
}

template <typename Query, typename Getter>
std::vector<char> fetch(nvrtcProgram p, Query query, Getter getter) {
  size_t n;
  CHECK(query(p, &n));
  std::vector<char> out(n);
  CHECK(getter(p, out.data())); // FINDING: sized for the PTX
  return out;
}
std::vector<char> mismatched(nvrtcProgram p) { return fetch(p, nvrtcGetPTXSize, nvrtcGetCUBIN); }

template <typename Sink> void neverInstantiated(nvrtcProgram p, Sink sink) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  std::vector<char> ptx(n / 2);
  CHECK(nvrtcGetPTX(p, ptx.data())); // FINDING:
  sink(ptx);
}

void inLambda(nvrtcProgram p) {
  std::string ptx;
  auto size = [&] { size_t n; CHECK(nvrtcGetPTXSize(p, &n)); return n; };
  auto fill = [&] { CHECK(nvrtcGetPTX(p, &ptx[0])); }; // SITE: safe
  ptx.resize(size());
  fill();
}

class Reporter {
public:
  void collect(nvrtcProgram p) { CHECK(nvrtcGetProgramLog(p, log_)); } // FINDING: holds 512 bytes
private:
  char log_[512];
};

class SizedOnce {
public:
  SizedOnce() : ptx_(4096) {}
  void collect(nvrtcProgram p) { CHECK(nvrtcGetPTX(p, ptx_.data())); } // FINDING: holds 4096 bytes
private:
  std::vector<char> ptx_;
};

class SizedByAnotherMethod {
public:
  explicit SizedByAnotherMethod(nvrtcProgram p) : prog_(p) {}
  void prepare() { size_t n; CHECK(nvrtcGetPTXSize(prog_, &n)); ptx_.resize(n); }
  void collect() { CHECK(nvrtcGetPTX(prog_, ptx_.data())); } // SITE: safe
private:
  nvrtcProgram prog_;
  std::vector<char> ptx_;
};

void sizedOnceForMany(const std::vector<nvrtcProgram> &programs) {
  for (nvrtcProgram p : programs) {
    size_t n;
    CHECK(nvrtcGetPTXSize(p, &n));
    std::string ptx(n, '\0');
    CHECK(nvrtcGetPTX(p, ptx.data())); // SITE: safe
  }
}

void staleAfterRecompile(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcCompileProgram(p, 0, nullptr));
  CHECK(nvrtcGetPTXSize(p, &n));
  const char *options[] = {"-G"};
  CHECK(nvrtcCompileProgram(p, 1, options));
  std::vector<char> ptx(n);
  CHECK(nvrtcGetPTX(p, ptx.data())); // FINDING: before the last compile
}

void viaMax(nvrtcProgram p) {
  size_t a, b;
  CHECK(nvrtcGetPTXSize(p, &a));
  CHECK(nvrtcGetCUBINSize(p, &b));
  std::vector<char> both(std::max(a, b));
  CHECK(nvrtcGetPTX(p, both.data())); // SITE: safe
}

void sizeofPointer(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  char *ptx = static_cast<char *>(std::malloc(sizeof(n)));
  CHECK(nvrtcGetPTX(p, ptx)); // FINDING: holds 8 bytes
  std::free(ptx);
}

void bracesMakeOneElement(nvrtcProgram p) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  std::vector<char> ptx{static_cast<char>(n)};
  CHECK(nvrtcGetPTX(p, ptx.data())); // FINDING: holds 1 byte
}

void reservedRawMemory(nvrtcProgram p, std::string &out) {
  size_t n;
  CHECK(nvrtcGetPTXSize(p, &n));
  out.clear();
  out.reserve(n);
  CHECK(nvrtcGetPTX(p, &out[0])); // FINDING: reserved but not resized
}

CUresult driverLog(CUmodule *m, const char *ptx) {
  char log[1024];
  CUjit_option keys[2];
  void *values[2];
  keys[0] = CU_JIT_INFO_LOG_BUFFER;
  values[0] = log;
  keys[1] = CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES;
  values[1] = (void *)(long)4096;
  return cuModuleLoadDataEx(m, ptx, 2, keys, values); // FINDING: size option is larger
}

struct Blob { char *data; size_t size; };
Blob intoStruct(nvrtcProgram p) {
  Blob b;
  CHECK(nvrtcGetPTXSize(p, &b.size));
  b.data = static_cast<char *>(std::calloc(b.size, sizeof(char)));
  CHECK(nvrtcGetPTX(p, b.data)); // SITE: safe
  return b;
}

void narrowedAndBack(nvrtcProgram p, int mode) {
  size_t n = 0;
  switch (mode) {
  case 0: CHECK(nvrtcGetPTXSize(p, &n)); break;
  case 1: CHECK(nvrtcGetCUBINSize(p, &n)); break;
  default: return;
  }
  std::vector<char> code(static_cast<int>(n));
  switch (mode) {
  case 0: CHECK(nvrtcGetPTX(p, &code.front())); break; // SITE: safe
  default: CHECK(nvrtcGetCUBIN(p, &*code.begin())); // SITE: safe
  }
}
