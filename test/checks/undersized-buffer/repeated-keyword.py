from cuda.bindings import nvrtc


def no_destination(prog):
    nvrtc.nvrtcGetPTX(prog, prog=prog)  # SITE: unknown
