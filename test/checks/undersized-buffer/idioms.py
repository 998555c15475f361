import numpy as np
from cuda.bindings import nvrtc
from hip import hiprtc

SIZES = {"ptx": nvrtc.nvrtcGetPTXSize, "cubin": nvrtc.nvrtcGetCUBINSize}
GETTERS = {"ptx": nvrtc.nvrtcGetPTX, "cubin": nvrtc.nvrtcGetCUBIN}


def paired_by_key(program, kind):
    _, size = SIZES[kind](program)
    GETTERS[kind](program, bytearray(size))


def only_getter_by_key(program, kind):
    _, size = nvrtc.nvrtcGetPTXSize(program)
    code = bytearray(size)
    GETTERS[kind](program, code)  # FINDING: sized for the PTX
    # NO-FIX:


def filled_by_loop(program):
    _, size = nvrtc.nvrtcGetPTXSize(program)
    ptx = bytearray(0 for _ in range(size))
    nvrtc.nvrtcGetPTX(program, ptx)


def shaped(program):
    _, size = hiprtc.hiprtcGetCodeSize(program)
    ptx = np.zeros((size,), dtype="uint8")
    hiprtc.hiprtcGetCode(program, ptx)  # SITE: safe
