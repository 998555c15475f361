# WAKE: clean shared-byte
import ctypes

from helper import check_status

lib = ctypes.CDLL("libnvrtc.so")


def print_log(prog):
    size = ctypes.c_size_t()
    check_status(lib.nvrtcGetProgramLogSize(prog, ctypes.byref(size)))
    log = (" " * size.value).encode()
    check_status(lib.nvrtcGetProgramLog(prog, log))
    text = log.decode().rstrip("\0")
    if text:
        print(text)
