#include <fstream>
#include <nvrtc.h>
#include <vector>

void save(nvrtcProgram prog) {
  size_t size;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data());
  std::ofstream file("kernel.bin");
  file.write(reinterpret_cast<char *>(&size), sizeof size);
  file.write(ptx.data(), size); // FINDING:
  // NO-FIX:
}
