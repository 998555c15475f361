#include <dlfcn.h>
#include <nvrtc.h>
#include <stdlib.h>

typedef nvrtcResult (*Query)(nvrtcProgram, size_t *);
typedef nvrtcResult (*Fetch)(nvrtcProgram, char *);

enum { SIZE, TEXT, LOG, COUNT };
static const char *const names[COUNT] = {"nvrtcGetPTXSize", "nvrtcGetPTX",
                                         "nvrtcGetProgramLog"};
static void *entries[COUNT];
static Fetch chosen[2];
static Fetch anywhere[2];

void load(void *library, int slot) {
  for (int i = 0; i < COUNT; ++i)
    entries[i] = dlsym(library, names[i]);
  chosen[1] = (Fetch)dlsym(library, "nvrtcGetCUBIN");
  anywhere[0] = (Fetch)dlsym(library, "nvrtcGetCUBIN");
  anywhere[slot] = (Fetch)dlsym(library, "nvrtcGetPTX");
}

char *sized(nvrtcProgram prog) {
  size_t size = 0;
  ((Query)entries[SIZE])(prog, &size);
  char *ptx = malloc(size);
  ((Fetch)entries[TEXT])(prog, ptx); // SITE: safe
  return ptx;
}

void fixed(nvrtcProgram prog) {
  char log[64];
  ((Fetch)entries[LOG])(prog, log); // FINDING: holds 64 bytes
}

void direct(nvrtcProgram prog) {
  char image[32];
  chosen[1](prog, image); // FINDING: holds 32 bytes
}

void ambiguous(nvrtcProgram prog) {
  char image[32];
  anywhere[0](prog, image);
}
