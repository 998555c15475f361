import cupy as cp

SOURCE = """
extern "C" __global__ void reduce(float *x) {}
__global__ void scan(float *x) {}
"""
module = cp.RawModule(code=SOURCE)

try:
    kernel = module.get_function("with_tensor_cores")  # STRICT: no kernel
except cp.cuda.driver.CUDADriverError:
    kernel = module.get_function("reduce")

try:
    mangled = module.get_function("scan")  # FINDING: mangled
except Exception:
    mangled = None

try:
    misspelt = module.get_function("redcue")  # FINDING: the nearest is 'reduce'
except Exception:
    misspelt = None

try:
    needed = module.get_function("with_tensor_cores")  # FINDING: no kernel
except Exception as error:
    raise RuntimeError("no kernel") from error

try:
    lazy = cp.RawKernel(SOURCE, "with_tensor_cores")  # FINDING: no kernel
except Exception:
    lazy = None
