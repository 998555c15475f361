# WAKE: clean,warning truncated
from libc.stdint cimport intptr_t
from libcpp.vector cimport vector
from cuda.bindings cimport cynvrtc

from helper import check_status


def fetch_code(intptr_t handle):
    cdef cynvrtc.nvrtcProgram prog = <cynvrtc.nvrtcProgram>handle
    cdef size_t size = 0
    cdef vector[char] cubin
    cdef char* data
    check_status(cynvrtc.nvrtcGetCUBINSize(prog, &size))
    cubin.resize(size)
    data = cubin.data()
    with nogil:
        cynvrtc.nvrtcGetCUBIN(prog, data)
    return data[:size - 1]
