from cuda.bindings cimport cynvrtc


cdef bytes name_after_destroy(cynvrtc.nvrtcProgram prog):
    cdef const char* name
    cynvrtc.nvrtcGetLoweredName(prog, b"k<int>", &name)
    cynvrtc.nvrtcDestroyProgram(&prog)
    return <bytes>name  # FINDING: the lowered name is used after


cdef bytes name_copied(cynvrtc.nvrtcProgram prog):
    cdef const char* name
    cynvrtc.nvrtcGetLoweredName(prog, b"k<int>", &name)
    cdef bytes copy = name
    cynvrtc.nvrtcDestroyProgram(&prog)
    return copy
