import ctypes

import numpy as np
from cuda.bindings import nvjitlink, nvrtc
from hip import hiprtc


def as_ctypes(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = ctypes.create_string_buffer(size)
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: raises TypeError for 'ptx'
    return ptx


def as_address(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = np.empty(size, dtype=np.uint8)
    nvrtc.nvrtcGetPTX(prog, ptx.ctypes.data)  # FINDING: use bytearray(size)
    return ptx


def linker_takes_any_buffer(linker):
    cubin = np.empty(nvjitlink.get_linked_cubin_size(linker), dtype=np.uint8)
    nvjitlink.get_linked_cubin(linker, cubin)  # SITE: safe
    return cubin


def so_does_hip(prog):
    _, size = hiprtc.hiprtcGetCodeSize(prog)
    code = ctypes.create_string_buffer(size)
    hiprtc.hiprtcGetCode(prog, code)  # SITE: safe
    return code
