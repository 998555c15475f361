from cuda.bindings cimport cynvrtc


cdef int count_past_the_array(cynvrtc.nvrtcProgram prog):
    cdef const char* options[1]
    options[0] = b"--fmad=false"
    return cynvrtc.nvrtcCompileProgram(prog, 2, options)  # FINDING: reads past its end


cdef int right_count(cynvrtc.nvrtcProgram prog):
    cdef const char* options[1]
    options[0] = b"--fmad=false"
    return cynvrtc.nvrtcCompileProgram(prog, 1, options)
