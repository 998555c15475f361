import threading

from cuda.bindings import nvrtc

SCRATCH = bytearray(1 << 20)
guard = threading.Lock()


def released(prog):
    with guard:
        pass
    nvrtc.nvrtcGetPTX(prog, SCRATCH)  # FINDING: without a lock


def no_lock(prog, clock):
    with clock:
        nvrtc.nvrtcGetPTX(prog, SCRATCH)  # FINDING: without a lock


def outer_still_held(prog, file_lock):
    with guard:
        with file_lock:
            pass
        nvrtc.nvrtcGetPTX(prog, SCRATCH)


GROWN = bytearray()


def grown_in_place(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    code = GROWN
    code += bytes(size)
    nvrtc.nvrtcGetPTX(prog, code)  # FINDING: without a lock


def grown_copy(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    code = GROWN + bytes(size)
    nvrtc.nvrtcGetPTX(prog, code)
