#include <cstdlib>
#include <memory>
#include <nvrtc.h>
#include <string>
#include <vector>

static std::string blank(size_t size) { return std::string(size, '\0'); }

void intoTemporary(nvrtcProgram program) {
  size_t size;
  nvrtcGetPTXSize(program, &size);
  char *text = blank(size).data();
  nvrtcGetPTX(program, text); // FINDING: writes to storage that is gone
  // SITE: faulty
}

void afterFree(nvrtcProgram program, bool done) {
  size_t size;
  nvrtcGetPTXSize(program, &size);
  char *text = static_cast<char *>(malloc(size));
  if (done)
    free(text); // NOTE: its life ends here
  nvrtcGetPTX(program, text); // FINDING: writes to storage that is gone
}

void afterItsBlock(nvrtcProgram program) {
  size_t size;
  nvrtcGetPTXSize(program, &size);
  char *text;
  {
    std::vector<char> inner(size);
    text = inner.data();
  }
  nvrtcGetPTX(program, text); // FINDING: writes to storage that is gone
}

std::vector<char> movedOut(nvrtcProgram program) {
  size_t size;
  nvrtcGetPTXSize(program, &size);
  std::vector<char> outer;
  char *text;
  {
    std::vector<char> inner(size);
    text = inner.data();
    outer = std::move(inner);
  }
  nvrtcGetPTX(program, text);
  return outer;
}

char *released(nvrtcProgram program) {
  size_t size;
  nvrtcGetPTXSize(program, &size);
  char *text;
  {
    auto owner = std::make_unique<char[]>(size);
    text = owner.release();
  }
  nvrtcGetPTX(program, text);
  return text;
}
