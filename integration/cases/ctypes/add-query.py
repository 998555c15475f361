# WAKE: long-ptx overflow
import ctypes

from helper import check_status

lib = ctypes.CDLL("libnvrtc.so")


def fetch_code(prog):
    ptx = ctypes.create_string_buffer(16384)
    check_status(lib.nvrtcGetPTX(prog, ptx))
    return ptx.value
