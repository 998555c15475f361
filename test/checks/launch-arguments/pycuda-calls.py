import numpy as np
import pycuda.driver as drv
from pycuda import gpuarray
from pycuda.compiler import SourceModule

scale = SourceModule("__global__ void scale(float *out, int n) {}").get_function("scale")


def direct(host):
    scale(drv.InOut(host.astype(np.float32)), np.int32(4), block=(4, 1, 1))
    scale(drv.InOut(np.random.randn(4)), np.int32(4), block=(4, 1, 1))  # FINDING: float64
    scale(drv.mem_alloc(16), len(host), block=(4, 1, 1))  # FINDING: Python int


def prepared():
    out = gpuarray.zeros(4, np.float32)
    scale.prepare("Pf")
    scale.prepared_call((1, 1), (4, 1, 1), out.gpudata, 4)  # FINDING: int n


def copied():
    doubles = drv.mem_alloc(32)
    drv.memcpy_htod(doubles, np.zeros(4))
    scale(doubles, np.int32(4), block=(4, 1, 1))  # STRICT: filled with float64
    scale(drv.to_device(np.zeros(4, np.float32)), np.int32(4), block=(4, 1, 1))  # SITE: safe
