# HARMLESS: nothing else sees a bytes object this long
from libc.stdint cimport intptr_t
from cuda.bindings cimport cynvrtc

from helper import check_status


def fetch_code(intptr_t handle):
    cdef cynvrtc.nvrtcProgram prog = <cynvrtc.nvrtcProgram>handle
    cdef size_t size = 0
    check_status(cynvrtc.nvrtcGetCUBINSize(prog, &size))
    cubin = b" " * size
    check_status(cynvrtc.nvrtcGetCUBIN(prog, <char*>cubin))
    return cubin
