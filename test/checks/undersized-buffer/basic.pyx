from cuda.bindings cimport cynvrtc
from libcpp.vector cimport vector


cdef vector[char] reserve_only(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cdef vector[char] cubin
    cynvrtc.nvrtcGetCUBINSize(prog, &size)
    cubin.reserve(size)
    # CHECK-FIXES: cubin.resize(size)
    cynvrtc.nvrtcGetCUBIN(prog, cubin.data())  # FINDING: reserved but not resized
    return cubin


cdef bytes fixed_array(cynvrtc.nvrtcProgram prog):
    cdef char ptx[4096]
    cynvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: holds 4096 bytes
    return ptx


cdef bytearray sized_from_query(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cynvrtc.nvrtcGetCUBINSize(prog, &size)
    cubin = bytearray(size)
    cynvrtc.nvrtcGetCUBIN(prog, <char*>cubin)  # SITE: safe
    return cubin
