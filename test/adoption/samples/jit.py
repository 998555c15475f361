from cuda.bindings import nvrtc


def ptx_of(program):
    err, size = nvrtc.nvrtcGetPTXSize(program)
    if size > 1:
        ptx = b" " * size
        (err,) = nvrtc.nvrtcGetPTX(program, ptx)
        return ptx
    return None
