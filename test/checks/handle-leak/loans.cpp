// A destroy frees the names that the program has given out.
#include <cstdio>
#include <nvrtc.h>

void remember(const char *name);

void nameMayBeKept(const char *source) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr); // FINDING:
  // NO-FIX:
  const char *name;
  nvrtcGetLoweredName(prog, "k", &name);
  remember(name);
}

bool usedByClosureOnTheWayOut(const char *source) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr); // FINDING:
  // NO-FIX:
  auto add = [&] { return nvrtcAddNameExpression(prog, "k") == NVRTC_SUCCESS; };
  return add();
}

void nameIsPrinted(const char *source) {
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, "k.cu", 0, nullptr, nullptr); // FINDING:
  const char *name;
  nvrtcGetLoweredName(prog, "k", &name);
  puts(name);
  // CHECK-FIXES: puts(name);
  // CHECK-FIXES-NEXT: nvrtcDestroyProgram(&prog);
}
