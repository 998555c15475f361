# WAKE: clean,warning,error leak
from cuda.bindings import nvrtc
from helper import CompileError, check


def build(job):
    prog = check(nvrtc.nvrtcCreateProgram(job.source.encode(), b"kernel.cu", 0, [], []))
    (status,) = nvrtc.nvrtcCompileProgram(prog, 1, [job.arch.encode()])
    size = check(nvrtc.nvrtcGetProgramLogSize(prog))
    if size > 1:
        log = bytearray(size)
        check(nvrtc.nvrtcGetProgramLog(prog, log))
        print(log[:-1].decode())
    if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
        raise CompileError
    cubin = bytearray(check(nvrtc.nvrtcGetCUBINSize(prog)))
    check(nvrtc.nvrtcGetCUBIN(prog, cubin))
    return bytes(cubin)
