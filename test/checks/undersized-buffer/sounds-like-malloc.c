#include <nvrtc.h>
#include <stdlib.h>

void *pool_malloc(size_t count);
void *xcalloc(size_t count, size_t unit);
void *malloc_slot(size_t index);
void *g_malloc(size_t size);

char *guessed(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = pool_malloc(size);
  nvrtcGetPTX(prog, ptx); // SITE: unknown
  return ptx;
}

char *guessedOnOnePath(nvrtcProgram prog, int pooled) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = pooled ? xcalloc(size, 1) : malloc(size);
  nvrtcGetPTX(prog, ptx); // SITE: unknown
  return ptx;
}

char *oneShort(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = pool_malloc(size - 1);
  nvrtcGetPTX(prog, ptx); // FINDING: one byte short
  // NO-FIX:
  return ptx;
}

char *notAnAllocator(nvrtcProgram prog) {
  char *ptx = malloc_slot(3);
  nvrtcGetPTX(prog, ptx); // SITE: unknown
  return ptx;
}

char *ofALibrary(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  char *ptx = g_malloc(size);
  nvrtcGetPTX(prog, ptx); // SITE: safe
  return ptx;
}
