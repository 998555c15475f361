import numpy as np
from cuda.bindings import driver, nvrtc, nvvm


def only_decoded(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = size * b" "
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: an immutable bytes object
    return ptx[:-1].decode()
    # CHECK-FIXES: ptx = bytearray(size)
    # CHECK-FIXES-NEXT: nvrtc.nvrtcGetPTX(prog, ptx)
    # CHECK-FIXES-NEXT: return ptx[:-1].decode()


def given_to_numpy(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = b" " * size
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: behind Python's back
    image = np.char.array(ptx)
    return driver.cuModuleLoadData(image.ctypes.data)
    # CHECK-FIXES: ptx = bytearray(size)
    # CHECK-FIXES-NEXT: nvrtc.nvrtcGetPTX(prog, ptx)
    # CHECK-FIXES-NEXT: image = np.char.array(bytes(ptx))


def refused_by_the_binding(prog):
    result = bytes(nvvm.get_compiled_result_size(prog))
    nvvm.get_compiled_result(prog, result)  # FINDING: cannot fill
    return result


def bytearray_of_repeat(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = bytearray(b" " * size)
    nvrtc.nvrtcGetPTX(prog, ptx)  # SITE: safe
    return bytes(ptx)
