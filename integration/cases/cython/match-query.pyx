# WAKE: long-ptx overflow
from libc.stdint cimport intptr_t
from libc.stdlib cimport free, malloc
from cuda.bindings cimport cynvrtc

from helper import check_status


def fetch_code(intptr_t handle):
    cdef cynvrtc.nvrtcProgram prog = <cynvrtc.nvrtcProgram>handle
    cdef size_t size = 0
    check_status(cynvrtc.nvrtcGetCUBINSize(prog, &size))
    cdef char* ptx = <char*>malloc(size)
    if ptx == NULL:
        raise MemoryError
    try:
        check_status(cynvrtc.nvrtcGetPTX(prog, ptx))
        return <bytes>ptx
    finally:
        free(ptx)
