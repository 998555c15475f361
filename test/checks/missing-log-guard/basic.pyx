from cuda.bindings cimport cynvrtc


cdef plain_truth(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cynvrtc.nvrtcGetProgramLogSize(prog, &size)
    if size:
        # CHECK-FIXES: if size > 1:
        log = bytearray(size)
        cynvrtc.nvrtcGetProgramLog(prog, <char*>log)  # FINDING: has size 1
        print(log.decode())


cdef guarded(cynvrtc.nvrtcProgram prog):
    cdef size_t size = 0
    cynvrtc.nvrtcGetProgramLogSize(prog, &size)
    if size >= 2:
        log = bytearray(size)
        cynvrtc.nvrtcGetProgramLog(prog, <char*>log)
        print(log.decode())
