from cuda.bindings cimport cynvrtc
from libc.stdlib cimport free, malloc


cdef bytes pointer_to_bytes(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cynvrtc.nvrtcGetCUBINSize(prog, &size)
    cdef char* cubin = <char*>malloc(size)
    try:
        cynvrtc.nvrtcGetCUBIN(prog, cubin)
        return <bytes>cubin  # FINDING: at its first zero byte
        # CHECK-FIXES: return <bytes>cubin[:size]
    finally:
        free(cubin)


cdef bytes sliced_to_size(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cynvrtc.nvrtcGetCUBINSize(prog, &size)
    cdef char* cubin = <char*>malloc(size)
    try:
        cynvrtc.nvrtcGetCUBIN(prog, cubin)
        return cubin[:size]
    finally:
        free(cubin)
