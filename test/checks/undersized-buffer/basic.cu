#include <cstdio>
#include <nvrtc.h>
#include <vector>

__global__ void scale(float *values, float factor) { values[threadIdx.x] *= factor; }

void host_code_beside_a_kernel(nvrtcProgram prog, float *values) {
  size_t size = 0;
  nvrtcGetPTXSize(prog, &size);
  std::vector<char> ptx(4096);
  // CHECK-FIXES: std::vector<char> ptx(size);
  nvrtcGetPTX(prog, ptx.data()); // FINDING: holds 4096 bytes
  std::puts(ptx.data());
  scale<<<1, 32>>>(values, 2.0f);
  // CHECK-FIXES: scale<<<1, 32>>>(values, 2.0f);
}
