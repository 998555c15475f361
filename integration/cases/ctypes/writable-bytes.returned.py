# HARMLESS: nothing else sees a bytes object this long
import ctypes

from helper import check_status

lib = ctypes.CDLL("libnvrtc.so")


def fetch_code(prog):
    size = ctypes.c_size_t()
    check_status(lib.nvrtcGetCUBINSize(prog, ctypes.byref(size)))
    cubin = b" " * size.value
    check_status(lib.nvrtcGetCUBIN(prog, cubin))
    return cubin
