# WAKE: clean,warning,error refused "expected bytes, str found"
from cuda.bindings import nvrtc
from helper import check


def build(job):
    prog = check(nvrtc.nvrtcCreateProgram(job.source.encode(), "kernel.cu", 0, [], []))
    try:
        options = ["-lineinfo", job.arch.encode()]
        (status,) = nvrtc.nvrtcCompileProgram(prog, len(options), options)
        return job.finish_nvrtc(prog, status)
    finally:
        check(nvrtc.nvrtcDestroyProgram(prog))
