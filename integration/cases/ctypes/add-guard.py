# WAKE: clean empty-log "compiler says: \n"
import ctypes

from helper import check_status

lib = ctypes.CDLL("libnvrtc.so")


def print_log(prog):
    size = ctypes.c_size_t()
    check_status(lib.nvrtcGetProgramLogSize(prog, ctypes.byref(size)))
    log = ctypes.create_string_buffer(size.value)
    check_status(lib.nvrtcGetProgramLog(prog, log))
    print("compiler says:", log.value.decode())
