from cuda.bindings cimport cynvrtc


cdef bytes ptx_of(cynvrtc.nvrtcProgram program):
    cdef size_t size = 0
    cynvrtc.nvrtcGetPTXSize(program, &size)
    if size > 1:
        ptx = b" " * size
        cynvrtc.nvrtcGetPTX(program, <char*>ptx)
        return ptx
    return None
