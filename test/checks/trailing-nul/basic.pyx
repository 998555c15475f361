from cuda.bindings cimport cynvrtc


cdef written_to_file(cynvrtc.nvrtcProgram prog, str path):
    cdef size_t size = 0
    cynvrtc.nvrtcGetPTXSize(prog, &size)
    ptx = bytearray(size)
    cynvrtc.nvrtcGetPTX(prog, <char*>ptx)
    with open(path, "wb") as file:
        file.write(ptx)  # FINDING: written to a file
        # CHECK-FIXES: file.write(ptx[:-1])


cdef text_only(cynvrtc.nvrtcProgram prog, str path):
    cdef size_t size = 0
    cynvrtc.nvrtcGetPTXSize(prog, &size)
    ptx = bytearray(size)
    cynvrtc.nvrtcGetPTX(prog, <char*>ptx)
    with open(path, "wb") as file:
        file.write(ptx[:size - 1])
