#include <cuda.h>
#include <nvrtc.h>
#include <stdlib.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void ptx_after_optix(nvrtcProgram prog, char *out) {
  const char *options[] = {"--optix-ir"};
  CHECK(nvrtcCompileProgram(prog, 1, options));
  CHECK(nvrtcGetPTX(prog, out)); // FINDING: with --optix-ir produces no PTX
}

void lto_without_the_option(nvrtcProgram prog, char *out) {
  const char *options[] = {"-arch=sm_80"};
  CHECK(nvrtcCompileProgram(prog, 1, options));
  CHECK(nvrtcGetLTOIR(prog, out)); // FINDING: without -dlto
}

int wants_ir(void);

void chosen_twice(nvrtcProgram prog, char *out) {
  const char *options[] = {wants_ir() ? "-dlto" : "-lineinfo"};
  CHECK(nvrtcCompileProgram(prog, 1, options));
  if (wants_ir())
    CHECK(nvrtcGetLTOIR(prog, out));
}

void never_compiled(const char *source, char *out) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, 0, 0));
  CHECK(nvrtcGetPTX(prog, out)); // FINDING: nothing has been compiled
  CHECK(nvrtcDestroyProgram(&prog));
}

void compiled_in_a_loop(const char *source, int times, char *out) {
  nvrtcProgram prog;
  CHECK(nvrtcCreateProgram(&prog, source, "k.cu", 0, 0, 0));
  for (int i = 0; i < times; ++i)
    CHECK(nvrtcCompileProgram(prog, 0, 0));
  CHECK(nvrtcGetPTX(prog, out));
  CHECK(nvrtcDestroyProgram(&prog));
}

void loaded_though_a_flag_is_set(nvrtcProgram prog, char *out, CUmodule *module, int *built, int fatal) {
  nvrtcResult status = nvrtcCompileProgram(prog, 0, 0);
  *built = status == NVRTC_SUCCESS;
  if (!*built && fatal)
    return;
  CHECK(nvrtcGetPTX(prog, out)); // FINDING: empty code
  CHECK(cuModuleLoadData(module, out));
}
