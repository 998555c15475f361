from cuda.bindings import nvrtc


def build(source):
    def check(results):
        status, *rest = results
        if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
            size = check(nvrtc.nvrtcGetProgramLogSize(program))
            log = b" " * size
            check(nvrtc.nvrtcGetProgramLog(program, log))  # FINDING:
            # CHECK-FIXES: log = bytearray({{(b" " \* )?}}size){{$}}
            raise RuntimeError(log.decode())
        return rest[0] if rest else None

    program = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    check(nvrtc.nvrtcCompileProgram(program, 0, []))
    return program
