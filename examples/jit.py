from cuda.bindings import nvrtc


def print_log(program):
    _, size = nvrtc.nvrtcGetProgramLogSize(program)
    log = b" " * size
    nvrtc.nvrtcGetProgramLog(program, log)
    print(log.decode())
