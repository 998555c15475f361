from cuda.bindings import nvrtc


def tested_by_name(program, ptx):
    (status,) = nvrtc.nvrtcCompileProgram(program, 0, [])
    if status.name != "NVRTC_SUCCESS":
        return
    nvrtc.nvrtcGetPTX(program, ptx)


def only_printed(program, ptx):
    (status,) = nvrtc.nvrtcCompileProgram(program, 0, [])
    print(status.name)
    nvrtc.nvrtcGetPTX(program, ptx)  # FINDING: was not checked


def tested_as_tuple(program, ptx):
    if nvrtc.nvrtcCompileProgram(program, 0, []) != (nvrtc.nvrtcResult.NVRTC_SUCCESS,):
        nvrtc.nvrtcGetPTX(program, ptx)  # FINDING: after the compile failed
