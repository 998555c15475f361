#include <nvrtc.h>
#include <stdlib.h>
#include <string>

struct Header {
  unsigned bits : 12;
  size_t whole;
};

char *throughBitField(nvrtcProgram program) {
  size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  Header header;
  header.bits = size;
  char *ptx = (char *)malloc(header.bits);
  nvrtcGetPTX(program, ptx); // SITE: unknown
  return ptx;
}

char *throughPlainField(nvrtcProgram program) {
  size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  Header header;
  header.whole = size;
  char *ptx = (char *)malloc(header.whole);
  nvrtcGetPTX(program, ptx); // SITE: safe
  return ptx;
}

static char *sizedCopy(std::string text, size_t size) {
  text.resize(size);
  return text.data();
}

void intoParameterThatEnded(nvrtcProgram program) {
  size_t size = 0;
  nvrtcGetPTXSize(program, &size);
  std::string text;
  char *ptx = sizedCopy(text, size);
  nvrtcGetPTX(program, ptx); // SITE: unknown
}
