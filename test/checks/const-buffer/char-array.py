import numpy as np
from cuda.bindings import nvrtc


def ptx_of(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = b" " * size
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: convert it back with bytes()
    return np.char.array(ptx)  # NOTE: a bytearray would become decimal strings here
