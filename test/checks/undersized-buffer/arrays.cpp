#include <cstdio>
#include <nvrtc.h>

void show(const char *);
void showWhole(char (&)[1024]);

void declaredEarly(nvrtcProgram prog) {
  char ptx[1024];
  if (nvrtcCompileProgram(prog, 0, nullptr) != NVRTC_SUCCESS)
    return;
  nvrtcGetPTX(prog, ptx); // FINDING:
  // CHECK-FIXES: size_t code_size = 0;
  // CHECK-FIXES-NEXT: nvrtcGetPTXSize(prog, &code_size);
  // CHECK-FIXES-NEXT: std::vector<char> ptx(std::max<size_t>(code_size, 1024));
  show(ptx);
}

void underCase(nvrtcProgram prog, int kind) {
  switch (kind) {
  case 1:
    char ptx[1024];
    nvrtcGetPTX(prog, ptx); // FINDING:
    // NO-FIX:
    show(ptx);
    break;
  default:
    break;
  }
}

void passedByReference(nvrtcProgram prog) {
  char ptx[1024];
  nvrtcGetPTX(prog, ptx); // FINDING:
  // NO-FIX:
  showWhole(ptx);
}

void iterated(nvrtcProgram prog) {
  char ptx[1024];
  nvrtcGetPTX(prog, ptx); // FINDING:
  // NO-FIX:
  for (char letter : ptx)
    putchar(letter);
}

void aligned(nvrtcProgram prog) {
  alignas(64) char cubin[1024];
  nvrtcGetCUBIN(prog, cubin); // FINDING:
  // NO-FIX:
}
