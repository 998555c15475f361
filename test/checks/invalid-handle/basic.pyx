from cuda.bindings cimport cynvrtc


cdef void null_program():
    cdef cynvrtc.nvrtcProgram prog = NULL
    cynvrtc.nvrtcAddNameExpression(prog, b"k<int>")  # FINDING: before NVRTC 12.2


cdef void copy_of_destroyed(cynvrtc.nvrtcProgram prog):
    cdef cynvrtc.nvrtcProgram copy = prog
    with nogil:
        cynvrtc.nvrtcDestroyProgram(&prog)
        cynvrtc.nvrtcCompileProgram(copy, 0, NULL)  # FINDING: is already destroyed


cdef void tested_first(cynvrtc.nvrtcProgram prog):
    cynvrtc.nvrtcDestroyProgram(&prog)
    if prog != NULL:
        cynvrtc.nvrtcAddNameExpression(prog, b"k<int>")
