#include <nvrtc.h>
#define CHECK(call) (void)(call)
#define TWICE(call) CHECK(call)
#define QUIET(p, b) nvrtcGetPTX(p, b)
#define INNER(p, b) nvrtcGetPTX(p, b)
#define OUTER(p, b) INNER(p, b) // NOLINT
#define MIXED(p, b) nvrtcGetPTX(p, b)

void atUse(nvrtcProgram p) {
  QUIET(p, (char *)"text"); // NOLINT
}
void inMacro(nvrtcProgram p) {
  OUTER(p, (char *)"text");
}
void excused(nvrtcProgram p) {
  MIXED(p, (char *)"text"); // NOLINT
}
void notExcused(nvrtcProgram p) {
  MIXED(p, (char *)"text");
}
void above(nvrtcProgram p) {
  // NOLINTNEXTLINE(cujit-*)
  CHECK(
      nvrtcGetPTX(p, (char *)"text"));
}
void beside(nvrtcProgram p) {
  TWICE( // NOLINT
      nvrtcGetPTX(p, (char *)"text"));
}
void wrappedUse(nvrtcProgram p) {
  CHECK( // NOLINT
      QUIET(p, (char *)"text"));
}
void otherCheck(nvrtcProgram p) {
  CHECK( // NOLINT(cujit-lost-log)
      nvrtcGetPTX(p, (char *)"text"));
}
