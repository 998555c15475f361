# WAKE: long-ptx overflow
import ctypes

from helper import check_status

lib = ctypes.CDLL("libnvrtc.so")


def fetch_code(prog):
    size = ctypes.c_size_t()
    check_status(lib.nvrtcGetCUBINSize(prog, ctypes.byref(size)))
    ptx = (ctypes.c_char * size.value)()
    check_status(lib.nvrtcGetPTX(prog, ptx))
    return ptx.value
