# HARMLESS: nothing else sees a bytes object this long
import numpy as np
from cuda.bindings import nvrtc
from helper import check


def fetch_code(prog):
    size = check(nvrtc.nvrtcGetPTXSize(prog))
    ptx = b" " * size
    check(nvrtc.nvrtcGetPTX(prog, ptx))
    return np.char.array(ptx)
