#include <cuda.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) do { if ((call) != 0) abort(); } while (0)

void fixed_block(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size > 1) {
    char *text = malloc(2048); // NOTE: gets its size here
    // CHECK-FIXES: char *text = malloc(size);
    CHECK(nvrtcGetProgramLog(prog, text)); // FINDING: holds 2048 bytes
    // SITE: faulty
    fputs(text, stderr);
    free(text);
  }
}

void bound_tested(nvrtcProgram prog) {
  char log[4096];
  size_t size;
  CHECK(nvrtcGetProgramLogSize(prog, &size));
  if (size <= 1 || size > sizeof log)
    return;
  CHECK(nvrtcGetProgramLog(prog, log)); // SITE: safe
  puts(log);
}

char *one_short(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  char *ptx = malloc(size - 1);
  // CHECK-FIXES: char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, ptx)); // FINDING: is one byte short
  return ptx;
}

char *clamped(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetPTXSize(prog, &size));
  if (size > 65536)
    size = 65536;
  char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(prog, ptx)); // FINDING: can write past its end
  return ptx;
}

char *sized_before_the_query(nvrtcProgram prog) {
  size_t size = 0;
  char *ptx = malloc(size);
  CHECK(nvrtcGetPTXSize(prog, &size));
  CHECK(nvrtcGetPTX(prog, ptx)); // FINDING: can write past its end
  return ptx;
}

char *offset_eats_the_room(nvrtcProgram prog) {
  size_t size;
  CHECK(nvrtcGetCUBINSize(prog, &size));
  char *record = malloc(size);
  CHECK(nvrtcGetCUBIN(prog, record + 8)); // FINDING: has less room
  // NO-FIX:
  return record;
}

char *size_of_another_program(nvrtcProgram first, nvrtcProgram second) {
  size_t size;
  CHECK(nvrtcGetPTXSize(first, &size));
  char *ptx = malloc(size);
  CHECK(nvrtcGetPTX(second, ptx)); // FINDING: is sized for another program
  return ptx;
}

void empty_link_log(nvJitLinkHandle linker) {
  size_t size;
  CHECK(nvJitLinkGetInfoLogSize(linker, &size));
  char *log = malloc(size);
  // CHECK-FIXES: char *log = calloc(size + 1, 1);
  CHECK(nvJitLinkGetInfoLog(linker, log)); // FINDING: an empty log has size 0
  puts(log);
  free(log);
}

CUresult driver_log_size(CUmodule *module, const char *ptx) {
  char log[1024];
  CUjit_option keys[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, (void *)8192};
  // CHECK-FIXES: void *values[] = {log, (void *)1024};
  return cuModuleLoadDataEx(module, ptx, 2, keys, values); // FINDING: the size option is larger
}

nvrtcResult caller_supplies_the_buffer(nvrtcProgram prog, char *out) {
  return nvrtcGetPTX(prog, out); // SITE: unknown
}
