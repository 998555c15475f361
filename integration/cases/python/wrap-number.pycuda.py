# LAUNCHES: pycuda
# WAKE: clean refused "invalid type on parameter #3"
import numpy as np
import pycuda.autoinit
import pycuda.driver as cuda
from pycuda.compiler import SourceModule

SOURCE = """
__global__ void combine(const unsigned *a, const unsigned *b,
                        unsigned *out, int n, float factor) {
  const unsigned i = threadIdx.x;
  if (i < n)
    out[i] = a[i] * (unsigned)factor + b[i];
}
"""


def combine(a, b):
    kernel = SourceModule(SOURCE).get_function("combine")
    out = np.empty_like(a)
    kernel(cuda.In(a), cuda.In(b), cuda.Out(out), len(a), 3.0, block=(256, 1, 1))
    return out
