from cuda.bindings cimport cynvrtc
from libc.stdlib cimport malloc


cdef char *through_short(cynvrtc.nvrtcProgram program):
    cdef size_t size
    cynvrtc.nvrtcGetPTXSize(program, &size)
    cdef unsigned short cut = size
    cdef char *ptx = <char *>malloc(cut)
    cynvrtc.nvrtcGetPTX(program, ptx)  # SITE: unknown
    return ptx
