#include <cuda.h>
#include <map>

void each(std::map<int, CUmodule> &modules, CUfunction *last) {
  for (auto it = modules.begin(); it != modules.end(); ++it) {
    cuModuleGetFunction(last, it->second, "k");
    cuModuleUnload(it->second);
  }
}
