#include <nvJitLink.h>
#include <nvrtc.h>
#include <nvvm.h>
#include <stdlib.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

_Noreturn void raise_error(const char *why);
void adopt(nvrtcProgram prog);

void never_destroyed(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL)); // FINDING: on this path
  CHECK(nvrtcCompileProgram(prog, 0, NULL));
}
// CHECK-FIXES-LABEL: void never_destroyed
// CHECK-FIXES: CHECK(nvrtcCompileProgram(prog, 0, NULL));
// CHECK-FIXES-NEXT: CHECK(nvrtcDestroyProgram(&prog));

int failure_returns(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL)); // FINDING: when the compile fails
  if (nvrtcCompileProgram(prog, 0, NULL) != NVRTC_SUCCESS)
    return -1; // NOTE: the function returns here
  nvrtcDestroyProgram(&prog);
  return 0;
}
// CHECK-FIXES-LABEL: int failure_returns
// CHECK-FIXES: != NVRTC_SUCCESS)
// CHECK-FIXES: nvrtcDestroyProgram(&prog);
// CHECK-FIXES: return -1;
// CHECK-FIXES-LABEL: void failure_does_not_return

void failure_does_not_return(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL)); // FINDING: when the compile fails
  if (nvrtcCompileProgram(prog, 0, NULL) != NVRTC_SUCCESS)
    raise_error("bad kernel");
  nvrtcDestroyProgram(&prog);
}

void failure_exits(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  if (nvrtcCompileProgram(prog, 0, NULL) != NVRTC_SUCCESS)
    exit(1);
  nvrtcDestroyProgram(&prog);
}

int other_call_fails(const char *source, size_t *size) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL)); // STRICT: on this path
  CHECK(nvrtcCompileProgram(prog, 0, NULL));
  if (nvrtcGetPTXSize(prog, size) != NVRTC_SUCCESS)
    return -1;
  nvrtcDestroyProgram(&prog);
  return 0;
}

int one_way_out(const char *ir, size_t size) {
  nvvmProgram prog;
  int status = nvvmCreateProgram(&prog);
  if (status != NVVM_SUCCESS)
    return status;
  if ((status = nvvmAddModuleToProgram(prog, ir, size, "m")) != NVVM_SUCCESS)
    goto done;
  status = nvvmCompileProgram(prog, 0, NULL);
done:
  nvvmDestroyProgram(&prog);
  return status;
}

void handed_on(const char *source) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  adopt(prog);
}

void one_for_each_source(const char **sources, int count) {
  for (int i = 0; i < count; ++i) {
    nvrtcProgram prog;
    CHECK(nvrtcCreateProgram(&prog, sources[i], "k.cu", 0, NULL, NULL)); // FINDING:
    // NO-FIX:
    CHECK(nvrtcCompileProgram(prog, 0, NULL));
  }
}

static void helper_of_main(const char **options) {
  nvJitLinkHandle linker;
  CHECK(nvJitLinkCreate(&linker, 1, options)); // FINDING: call nvJitLinkDestroy
  CHECK(nvJitLinkComplete(linker));
}

int main(int argc, const char **argv) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, argv[1], "k.cu", 0, NULL, NULL));
  helper_of_main(argv + 2);
  return nvrtcCompileProgram(prog, 0, NULL);
}
