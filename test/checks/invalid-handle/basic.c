#include <nvJitLink.h>
#include <nvrtc.h>
#include <stdlib.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void never_created(void) {
  nvrtcProgram prog; // NOTE: it is declared here
  nvrtcCompileProgram(prog, 0, NULL); // FINDING: is uninitialised
}

int cleanup_before_creation(const char *source) {
  nvrtcProgram prog;
  int status = -1;
  if (!source)
    goto done;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  status = nvrtcCompileProgram(prog, 0, NULL);
done:
  nvrtcDestroyProgram(&prog); // FINDING: is uninitialised
  return status;
}

int cleanup_of_null(const char *source) {
  nvrtcProgram prog = NULL;
  int status = -1;
  if (!source)
    goto done;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  status = nvrtcCompileProgram(prog, 0, NULL);
done:
  nvrtcDestroyProgram(&prog);
  return status;
}

size_t asked_after_destroy(nvrtcProgram prog) {
  size_t size = 0;
  nvrtcDestroyProgram(&prog);
  nvrtcGetPTXSize(prog, &size); // FINDING: can only fail
  // NO-FIX:
  return size;
}

void copy_destroyed_again(nvrtcProgram prog) {
  nvrtcProgram copy = prog;
  nvrtcDestroyProgram(&prog); // NOTE: it is destroyed here
  nvrtcDestroyProgram(&copy); // FINDING: destroy it once
}

void destroy_failed(nvrtcProgram prog) {
  nvrtcProgram copy = prog;
  if (nvrtcDestroyProgram(&prog) != NVRTC_SUCCESS)
    nvrtcCompileProgram(copy, 0, NULL); // STRICT: is already destroyed
}

void variable_destroyed_again(nvrtcProgram prog) {
  nvrtcDestroyProgram(&prog);
  nvrtcDestroyProgram(&prog); // STRICT: is null
}

void created_again(nvrtcProgram *prog, const char *source) {
  nvrtcDestroyProgram(prog);
  CHECK(nvrtcCreateProgram(prog, source, "k.cu", 0, NULL, NULL));
  CHECK(nvrtcCompileProgram(*prog, 0, NULL));
}

int expects_the_error(void) {
  return nvrtcCompileProgram(NULL, 0, NULL) == NVRTC_ERROR_INVALID_PROGRAM ? 0 : 1;
}

int expects_the_error_of_a_call_that_crashes(void) {
  nvrtcResult status = nvrtcAddNameExpression(NULL, "k<int>"); // FINDING: before NVRTC 12.2
  return status == NVRTC_ERROR_INVALID_PROGRAM;
}

int old_releases_skipped(void) {
  int major, minor;
  CHECK(nvrtcVersion(&major, &minor));
  if (major < 12 || (major == 12 && minor < 2))
    return 1;
  return nvrtcAddNameExpression(NULL, "k<int>") == NVRTC_ERROR_INVALID_PROGRAM;
}

int too_few_releases_skipped(void) {
  int major, minor;
  CHECK(nvrtcVersion(&major, &minor));
  if (major < 12)
    return 1;
  return nvrtcAddNameExpression(NULL, "k<int>"); // FINDING: before NVRTC 12.2
}

void linker_copy(nvJitLinkHandle linker) {
  nvJitLinkHandle copy = linker;
  nvJitLinkDestroy(&copy);
  nvJitLinkComplete(linker); // FINDING: is already destroyed
}

size_t tried_after_another_failure(const char *source) {
  nvrtcProgram prog = NULL;
  size_t size = 0;
  int major, minor;
  if (nvrtcVersion(&major, &minor) == NVRTC_SUCCESS)
    CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, NULL, NULL));
  nvrtcGetProgramLogSize(prog, &size); // STRICT: can only fail
  nvrtcDestroyProgram(&prog);
  return size;
}
