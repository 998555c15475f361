# WAKE: clean,warning stray-nul
import ctypes
from pathlib import Path

from helper import check_status

lib = ctypes.CDLL("libnvrtc.so")


def fetch_code(prog):
    size = ctypes.c_size_t()
    check_status(lib.nvrtcGetPTXSize(prog, ctypes.byref(size)))
    ptx = ctypes.create_string_buffer(size.value)
    check_status(lib.nvrtcGetPTX(prog, ptx))
    with open("cache.ptx", "wb") as cache:
        cache.write(ptx.raw)
    return Path("cache.ptx").read_bytes()
