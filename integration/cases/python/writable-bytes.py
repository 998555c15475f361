# WAKE: clean shared-byte
from cuda.bindings import nvrtc
from helper import check


def print_log(prog):
    size = check(nvrtc.nvrtcGetProgramLogSize(prog))
    log = b" " * size
    check(nvrtc.nvrtcGetProgramLog(prog, log))
    text = log.decode().rstrip("\0")
    if text:
        print(text)
