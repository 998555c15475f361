# LAUNCHES: cupy
# WAKE: clean misread
import cupy as cp

SOURCE = """
extern "C" __global__ void combine(const unsigned *a, const unsigned *b,
                                   unsigned *out, float factor) {
  const unsigned i = threadIdx.x;
  out[i] = a[i] * (unsigned)factor + b[i];
}
"""


def combine(a, b):
    kernel = cp.RawKernel(SOURCE, "combine")
    out = cp.zeros(256, dtype=cp.uint32)
    kernel((1,), (256,), (cp.asarray(a), cp.asarray(b), out, 3.0))
    return out.get()
