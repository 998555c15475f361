# WAKE: clean,warning truncated
import ctypes

from helper import check_status

lib = ctypes.CDLL("libnvrtc.so")


def fetch_code(prog):
    size = ctypes.c_size_t()
    check_status(lib.nvrtcGetCUBINSize(prog, ctypes.byref(size)))
    cubin = ctypes.create_string_buffer(size.value)
    check_status(lib.nvrtcGetCUBIN(prog, cubin))
    return cubin.value
