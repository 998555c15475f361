# WAKE: long-log overflow
import ctypes

from helper import check_status

lib = ctypes.CDLL("libnvrtc.so")


def print_log(prog):
    size = ctypes.c_size_t()
    check_status(lib.nvrtcGetProgramLogSize(prog, ctypes.byref(size)))
    if size.value > 1:
        log = ctypes.create_string_buffer(2048)
        check_status(lib.nvrtcGetProgramLog(prog, log))
        print(log.value.decode())
