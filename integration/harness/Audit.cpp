// Reports on standard error each NVRTC program that is created or destroyed.
// LeakSanitizer misses a leaked program, because NVRTC keeps a pointer to it.
// Loaded through LD_AUDIT, this also sees the bindings that dlsym makes.
#include <cstring>
#include <link.h>
#include <nvrtc.h>
#include <unistd.h>

static decltype(&nvrtcCreateProgram) RealCreate;
static decltype(&nvrtcDestroyProgram) RealDestroy;

static nvrtcResult report(nvrtcResult Status, const char *Done,
                          const char *Refused) {
  const char *Line = Status == NVRTC_SUCCESS ? Done : Refused;
  if (write(STDERR_FILENO, Line, strlen(Line)) < 0)
    _exit(2);
  return Status;
}

static nvrtcResult create(nvrtcProgram *Program, const char *Source,
                          const char *Name, int Count,
                          const char *const *Headers,
                          const char *const *HeaderNames) {
  return report(RealCreate(Program, Source, Name, Count, Headers, HeaderNames),
                "program created\n", "creation refused\n");
}

static nvrtcResult destroy(nvrtcProgram *Program) {
  return report(RealDestroy(Program), "program destroyed\n",
                "destroy refused\n");
}

// NOLINTBEGIN(readability-identifier-naming): the loader chooses the names.
unsigned la_version(unsigned Version) { return Version; }

unsigned la_objopen(link_map *, Lmid_t, uintptr_t *) {
  return LA_FLG_BINDTO | LA_FLG_BINDFROM;
}

uintptr_t la_symbind64(Elf64_Sym *Symbol, unsigned, uintptr_t *, uintptr_t *,
                       unsigned *, const char *Name) {
  if (strcmp(Name, "nvrtcCreateProgram") == 0) {
    RealCreate = reinterpret_cast<decltype(RealCreate)>(Symbol->st_value);
    return reinterpret_cast<uintptr_t>(&create);
  }
  if (strcmp(Name, "nvrtcDestroyProgram") == 0) {
    RealDestroy = reinterpret_cast<decltype(RealDestroy)>(Symbol->st_value);
    return reinterpret_cast<uintptr_t>(&destroy);
  }
  return Symbol->st_value;
}
// NOLINTEND(readability-identifier-naming)
