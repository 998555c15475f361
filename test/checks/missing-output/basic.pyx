from cuda.bindings cimport cynvrtc


cdef bytearray status_dropped(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    with nogil:
        cynvrtc.nvrtcCompileProgram(prog, 0, NULL)
        cynvrtc.nvrtcGetPTXSize(prog, &size)
    ptx = bytearray(size)
    cynvrtc.nvrtcGetPTX(prog, <char*>ptx)  # FINDING: status was not checked
    return ptx


cdef bytearray status_checked(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    if cynvrtc.nvrtcCompileProgram(prog, 0, NULL) != cynvrtc.nvrtcResult.NVRTC_SUCCESS:
        raise RuntimeError("bad kernel")
    cynvrtc.nvrtcGetPTXSize(prog, &size)
    ptx = bytearray(size)
    cynvrtc.nvrtcGetPTX(prog, <char*>ptx)
    return ptx
