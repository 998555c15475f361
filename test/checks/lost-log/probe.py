from cuda.bindings import nvrtc


def rejects(option):
    _, program = nvrtc.nvrtcCreateProgram(b"", b"probe.cu", 0, [], [])
    try:
        (status,) = nvrtc.nvrtcCompileProgram(program, 1, [option])  # STRICT:
        if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            return True
    finally:
        nvrtc.nvrtcDestroyProgram(program)
    return False


def options():
    return [] if rejects(b"--minimal") else [b"--minimal"]
