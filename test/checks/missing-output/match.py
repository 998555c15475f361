from cuda.bindings import nvrtc


def only_prints(prog):
    match nvrtc.nvrtcCompileProgram(prog, 0, []):
        case (nvrtc.nvrtcResult.NVRTC_SUCCESS,):
            pass
        case (status,):
            print(status)
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING:
    return ptx


def raises(prog):
    match nvrtc.nvrtcCompileProgram(prog, 0, []):
        case [status] if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            raise RuntimeError(status)
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)
    return ptx
