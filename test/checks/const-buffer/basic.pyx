from cuda.bindings cimport cynvrtc


cdef bytes pointer_into_bytes(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cdef bytes ptx
    cdef char* target
    with nogil:
        cynvrtc.nvrtcGetPTXSize(prog, &size)
    ptx = b" " * size
    # CHECK-FIXES: ptx = bytearray(size)
    target = <char*>ptx
    with nogil:
        cynvrtc.nvrtcGetPTX(prog, target)  # FINDING: an immutable bytes object
    return ptx
    # CHECK-FIXES: bytes(ptx)


cdef bytes pointer_into_bytearray(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cynvrtc.nvrtcGetPTXSize(prog, &size)
    ptx = bytearray(size)
    cynvrtc.nvrtcGetPTX(prog, <char*>ptx)  # SITE: safe
    return bytes(ptx)
