// The shapes in which test frameworks and loggers end a path.
#include <nvrtc.h>
#include <ostream>
#include <vector>

struct Handler {
  void handle(bool);
  void complete();
};
#define ASSERTION(...)                                                         \
  do {                                                                         \
    Handler handler;                                                           \
    handler.handle(__VA_ARGS__);                                               \
    handler.complete();                                                        \
  } while ((void)0, (false) && static_cast<bool>(!!(__VA_ARGS__)))
#define REQUIRE(...) ASSERTION(__VA_ARGS__)
#define REQUIRE_FALSE(...) ASSERTION(__VA_ARGS__)

struct FatalMessage {
  ~FatalMessage();
  std::ostream &stream();
};
struct Message {
  ~Message();
  std::ostream &stream();
};

void required(nvrtcProgram prog, std::vector<char> &ptx) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    REQUIRE(false);
  nvrtcGetPTX(prog, ptx.data());
}

void requiredFalse(nvrtcProgram prog, std::vector<char> &ptx) {
  REQUIRE_FALSE(nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS);
  nvrtcGetPTX(prog, ptx.data());
}

void requiresFailure(nvrtcProgram prog, std::vector<char> &ptx) {
  REQUIRE(nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS);
  nvrtcGetPTX(prog, ptx.data()); // FINDING: after the compile failed
}

void fatalMessage(nvrtcProgram prog, std::vector<char> &ptx) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    FatalMessage().stream() << "no kernel";
  nvrtcGetPTX(prog, ptx.data());
}

void plainMessage(nvrtcProgram prog, std::vector<char> &ptx) {
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    Message().stream() << "no kernel";
  nvrtcGetPTX(prog, ptx.data()); // FINDING: after the compile failed
}
