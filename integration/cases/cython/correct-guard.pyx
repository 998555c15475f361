# WAKE: clean empty-log "warning: \n"
from libc.stdint cimport intptr_t
from libcpp.vector cimport vector
from cuda.bindings cimport cynvrtc

from helper import check_status


def print_log(intptr_t handle):
    cdef cynvrtc.nvrtcProgram prog = <cynvrtc.nvrtcProgram>handle
    cdef size_t size = 0
    cdef vector[char] log
    check_status(cynvrtc.nvrtcGetProgramLogSize(prog, &size))
    if size == 0:
        return
    log.resize(size)
    check_status(cynvrtc.nvrtcGetProgramLog(prog, log.data()))
    print("warning:", log.data()[:size - 1].decode())
