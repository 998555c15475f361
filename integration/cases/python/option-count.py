# WAKE: debug rejected
from cuda.bindings import nvrtc
from helper import check


def build(job):
    prog = check(nvrtc.nvrtcCreateProgram(job.source.encode(), b"kernel.cu", 0, [], []))
    try:
        if job.debug:
            options = [job.arch.encode(), b"-lineinfo"]
            (status,) = nvrtc.nvrtcCompileProgram(prog, 3, options)
        else:
            (status,) = nvrtc.nvrtcCompileProgram(prog, 1, [job.arch.encode()])
        return job.finish_nvrtc(prog, status)
    finally:
        check(nvrtc.nvrtcDestroyProgram(prog))
