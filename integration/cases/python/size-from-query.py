# WAKE: long-ptx overflow
from cuda.bindings import nvrtc
from helper import check


def fetch_code(prog):
    size = check(nvrtc.nvrtcGetPTXSize(prog))
    ptx = bytearray(16384)
    check(nvrtc.nvrtcGetPTX(prog, ptx))
    return bytes(ptx[: size - 1])
