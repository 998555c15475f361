# WAKE: clean,warning garbled
import numpy as np
from cuda.bindings import nvrtc
from helper import check


def fetch_code(prog):
    size = check(nvrtc.nvrtcGetPTXSize(prog))
    ptx = bytearray(size)
    check(nvrtc.nvrtcGetPTX(prog, ptx))
    return np.char.array(ptx).tobytes()
