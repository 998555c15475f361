# WAKE: long-ptx overflow
from cuda.bindings import nvrtc
from helper import check


def fetch_code(prog):
    size = check(nvrtc.nvrtcGetCUBINSize(prog))
    ptx = bytearray(size)
    check(nvrtc.nvrtcGetPTX(prog, ptx))
    return ptx.rstrip(b"\0").decode()
