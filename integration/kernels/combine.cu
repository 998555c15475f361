#ifndef FACTOR
#define FACTOR 3
#endif

extern "C" __global__ void combine(const unsigned *a, const unsigned *b,
                                   unsigned *out) {
  // EXTRA
  const unsigned i = threadIdx.x;
  out[i] = a[i] * FACTOR + b[i];
}
