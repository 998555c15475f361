# WAKE: clean empty-log "warning: \n"
import ctypes

from helper import check_status

lib = ctypes.CDLL("libnvrtc.so")


def print_log(prog):
    size = ctypes.c_size_t()
    check_status(lib.nvrtcGetProgramLogSize(prog, ctypes.byref(size)))
    if size.value != 0:
        log = ctypes.create_string_buffer(size.value)
        check_status(lib.nvrtcGetProgramLog(prog, log))
        print("warning:", log.value.decode())
