# LAUNCHES: cupy
# WAKE: clean misread
import cupy

SOURCE = """
extern "C" __global__ void combine(const unsigned *a, const unsigned *b,
                                   unsigned *out, double factor) {
  const unsigned i = threadIdx.x;
  out[i] = a[i] * (unsigned)factor + b[i];
}
"""


def combine(a, b):
    kernel = cupy.RawModule(code=SOURCE).get_function("combine")
    out = cupy.zeros(256, dtype=cupy.uint32)
    factor = 3
    arguments = [cupy.asarray(a), cupy.asarray(b), out, factor]
    kernel((1,), (256,), arguments)
    return out.get()
