from cuda.bindings cimport cynvrtc


cdef str empty_log(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cynvrtc.nvrtcGetProgramLogSize(prog, &size)
    log = b" " * size
    # CHECK-FIXES: log = bytearray(size)
    cynvrtc.nvrtcGetProgramLog(prog, <char*>log)  # FINDING: shared one-byte object
    return log[:-1].decode()


cdef str one_more_byte(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cynvrtc.nvrtcGetProgramLogSize(prog, &size)
    log = b" " * (size + 1)
    cynvrtc.nvrtcGetProgramLog(prog, <char*>log)
    return log[:size - 1].decode()
