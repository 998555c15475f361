# WAKE: long-ptx overflow
from cuda.bindings import nvrtc
from helper import check


def fetch_code(prog):
    ptx = bytearray(16384)
    check(nvrtc.nvrtcGetPTX(prog, ptx))
    return ptx.rstrip(b"\0").decode()
