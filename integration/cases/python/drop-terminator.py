# WAKE: clean,warning stray-nul
from pathlib import Path

from cuda.bindings import nvrtc
from helper import check


def fetch_code(prog):
    size = check(nvrtc.nvrtcGetPTXSize(prog))
    ptx = bytearray(size)
    check(nvrtc.nvrtcGetPTX(prog, ptx))
    with open("cache.ptx", "wb") as cache:
        cache.write(ptx)
    return Path("cache.ptx").read_bytes()
