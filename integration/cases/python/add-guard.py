# WAKE: clean empty-log "compiler says: \u0000\n"
from cuda.bindings import nvrtc
from helper import check


def print_log(prog):
    size = check(nvrtc.nvrtcGetProgramLogSize(prog))
    log = bytearray(size)
    check(nvrtc.nvrtcGetProgramLog(prog, log))
    print("compiler says:", log.decode())
