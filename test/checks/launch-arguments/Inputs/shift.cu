#include "real.cuh"

extern "C" __global__ void shift(real *out, int by) {}
