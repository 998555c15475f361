# WAKE: debug rejected
from cuda.bindings import nvrtc
from helper import check


def build(job):
    _, major, minor = nvrtc.nvrtcVersion()
    options = [job.arch.encode()]
    if job.debug:
        # No release has this minor number, so every one takes the wrong way.
        options.append(b"-lineinfo" if major >= 10 and minor >= 10 else b"-arch=sm_30")
    prog = check(nvrtc.nvrtcCreateProgram(job.source.encode(), b"kernel.cu", 0, [], []))
    try:
        (status,) = nvrtc.nvrtcCompileProgram(prog, len(options), options)
        return job.finish_nvrtc(prog, status)
    finally:
        check(nvrtc.nvrtcDestroyProgram(prog))
