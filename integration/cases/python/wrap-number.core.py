# LAUNCHES: cuda.core
# WAKE: clean misread
import numpy as np
from cuda.bindings import driver
from cuda.core import Device, LaunchConfig, Program, ProgramOptions, launch
from helper import check

SOURCE = """
extern "C" __global__ void combine(const unsigned *a, const unsigned *b,
                                   unsigned *out, float factor) {
  const unsigned i = threadIdx.x;
  out[i] = a[i] * (unsigned)factor + b[i];
}
"""


def combine(a, b):
    device = Device()
    device.set_current()
    options = ProgramOptions(arch=f"sm_{device.arch}")
    program = Program(SOURCE, code_type="c++", options=options)
    kernel = program.compile("cubin").get_kernel("combine")
    x, y, z = (int(check(driver.cuMemAlloc(a.nbytes))) for _ in range(3))
    check(driver.cuMemcpyHtoD(x, a, a.nbytes))
    check(driver.cuMemcpyHtoD(y, b, b.nbytes))
    device.sync()
    stream = device.create_stream()
    launch(stream, LaunchConfig(grid=1, block=256), kernel, x, y, z, 3.0)
    stream.sync()
    out = np.empty_like(a)
    check(driver.cuMemcpyDtoH(out, z, out.nbytes))
    return out
