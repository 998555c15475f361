#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void one_name_for_both(const char *source, const char *name, int debug) {
  char temp[] = "/tmp/kernel_XXXXXX";
  if (debug) {
    close(mkstemp(temp));
    name = temp;
  }
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, name, 0, NULL, NULL); // NOTE: the caller's name
  nvrtcDestroyProgram(&prog);
  remove(name); // FINDING: the caller's own file
  // CHECK-FIXES: remove(temp_path);
}

void same_condition_guards_both(const char *source, const char *name, int debug) {
  char temp[] = "/tmp/kernel_XXXXXX";
  if (debug) {
    if (mkstemp(temp) < 0)
      abort();
    name = temp;
  }
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, name, 0, NULL, NULL);
  nvrtcDestroyProgram(&prog);
  if (debug)
    remove(name);
}

void redirect_can_fail(const char *source, const char *name, int debug) {
  char temp[] = "/tmp/kernel_XXXXXX";
  if (debug && mkstemp(temp) >= 0)
    name = temp;
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, name, 0, NULL, NULL);
  nvrtcDestroyProgram(&prog);
  if (debug)
    unlink(name); // FINDING: the caller's own file
}

void compared_with_the_callers(const char *source, const char *given, int debug) {
  char temp[] = "/tmp/kernel_XXXXXX";
  const char *name = given;
  if (debug && mkstemp(temp) >= 0)
    name = temp;
  nvrtcProgram prog;
  nvrtcCreateProgram(&prog, source, name, 0, NULL, NULL);
  nvrtcDestroyProgram(&prog);
  if (name != given)
    unlink(name);
}
