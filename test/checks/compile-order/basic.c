#include <nvrtc.h>

static const char *const release[] = {"-arch=sm_120"};

void debug_then_release(nvrtcProgram first, nvrtcProgram second) {
  const char *debug[] = {"-arch=sm_120", "--device-debug"};
  nvrtcCompileProgram(first, 2, debug);
  nvrtcCompileProgram(second, 1, release); // FINDING: already compiled with --device-debug
}

void release_then_debug(nvrtcProgram first, nvrtcProgram second) {
  const char *debug[] = {"-arch=sm_120", "-G"};
  nvrtcCompileProgram(first, 1, release);
  nvrtcCompileProgram(second, 2, debug);
}

void optimised_debug(nvrtcProgram first, nvrtcProgram second) {
  const char *debug[] = {"-arch=sm_120", "-G", "-dopt=on"};
  nvrtcCompileProgram(first, 3, debug);
  nvrtcCompileProgram(second, 1, release);
}

void different_targets(nvrtcProgram first, nvrtcProgram second) {
  const char *debug[] = {"-arch=sm_90", "-G"};
  nvrtcCompileProgram(first, 2, debug);
  nvrtcCompileProgram(second, 1, release);
}

void older_target(nvrtcProgram first, nvrtcProgram second) {
  const char *options[] = {"-arch=sm_80", "-G"};
  nvrtcCompileProgram(first, 2, options);
  nvrtcCompileProgram(second, 1, options); // STRICT: already compiled with -G
}

nvrtcResult appended_per_call(nvrtcProgram prog, int fast) {
  const char *options[4];
  int count = 0;
  options[count++] = "-arch=sm_120";
  if (fast)
    options[count++] = "--Ofast-compile=max";
  return nvrtcCompileProgram(prog, count, options); // FINDING: some calls
}
