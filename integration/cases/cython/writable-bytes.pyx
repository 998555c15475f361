# WAKE: clean shared-byte
from libc.stdint cimport intptr_t
from cuda.bindings cimport cynvrtc

from helper import check_status


def print_log(intptr_t handle):
    cdef cynvrtc.nvrtcProgram prog = <cynvrtc.nvrtcProgram>handle
    cdef size_t size = 0
    cdef bytes log
    cdef char* target
    check_status(cynvrtc.nvrtcGetProgramLogSize(prog, &size))
    log = b" " * size
    target = <char*>log
    with nogil:
        cynvrtc.nvrtcGetProgramLog(prog, target)
    text = log.decode().rstrip("\0")
    if text:
        print(text)
