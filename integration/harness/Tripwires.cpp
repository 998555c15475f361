// AddressSanitizer does not see plain loads and stores in NVIDIA's libraries.
// These wrappers, put in place by the linker's --wrap, make such faults show.
#include <cstring>
#include <nvrtc.h>
#include <sys/mman.h>

// NOLINTBEGIN(readability-identifier-naming): the linker chooses the names.
extern "C" {

void *__real_malloc(size_t Size);
void __real_free(void *Block);
nvrtcResult __real_nvrtcCompileProgram(nvrtcProgram Program, int Count,
                                       const char *const *Options);
nvrtcResult __real_nvrtcGetPTX(nvrtcProgram Program, char *Ptx);
nvrtcResult __real_nvrtcDestroyProgram(nvrtcProgram *Program);

static void *inaccessiblePage() {
  static void *const Page =
      mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return Page;
}

/// An empty block may not be touched, but the sanitizer gives it one byte.
void *__wrap_malloc(size_t Size) {
  return Size == 0 ? inaccessiblePage() : __real_malloc(Size);
}

void __wrap_free(void *Block) {
  if (Block != inaccessiblePage())
    __real_free(Block);
}

/// Reads the options as NVRTC is about to, but in instrumented code.
nvrtcResult __wrap_nvrtcCompileProgram(nvrtcProgram Program, int Count,
                                       const char *const *Options) {
  for (int Index = 0; Index < Count; ++Index)
    if (!Options[Index])
      return NVRTC_ERROR_INVALID_INPUT;
  return __real_nvrtcCompileProgram(Program, Count, Options);
}

/// NVRTC copies the text with memcpy, which is checked, but not its terminator.
nvrtcResult __wrap_nvrtcGetPTX(nvrtcProgram Program, char *Ptx) {
  size_t Size = 0;
  if (Ptx && nvrtcGetPTXSize(Program, &Size) == NVRTC_SUCCESS)
    std::memset(Ptx, 0, Size);
  return __real_nvrtcGetPTX(Program, Ptx);
}

/// Audit.cpp sees calls through the PLT, and an owner's pointer bypasses that.
nvrtcResult __wrap_nvrtcDestroyProgram(nvrtcProgram *Program) {
  return __real_nvrtcDestroyProgram(Program);
}
}
// NOLINTEND(readability-identifier-naming)
