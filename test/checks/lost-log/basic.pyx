from cuda.bindings cimport cynvrtc


def only_the_status(bytes source):
    cdef cynvrtc.nvrtcProgram prog
    cynvrtc.nvrtcCreateProgram(&prog, source, b"k.cu", 0, NULL, NULL)
    try:
        if cynvrtc.nvrtcCompileProgram(prog, 0, NULL) != 0:  # FINDING: never read
            raise RuntimeError("bad kernel")
    finally:
        cynvrtc.nvrtcDestroyProgram(&prog)


cdef int caller_holds_the_program(cynvrtc.nvrtcProgram prog) except -1:
    if cynvrtc.nvrtcCompileProgram(prog, 0, NULL) != 0:
        raise RuntimeError("bad kernel")
    return 0
