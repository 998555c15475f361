# WAKE: clean,warning truncated
from cuda.bindings import nvrtc
from helper import check


def fetch_code(prog):
    size = check(nvrtc.nvrtcGetCUBINSize(prog))
    cubin = bytearray(size)
    check(nvrtc.nvrtcGetCUBIN(prog, cubin))
    return bytes(cubin[:-1])
