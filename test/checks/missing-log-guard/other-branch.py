# A corrected test sends the empty log down a branch that it never took.
from cuda.bindings import nvrtc


def raises_without_log(program):
    _, size = nvrtc.nvrtcGetProgramLogSize(program)
    if not size:
        raise RuntimeError("no log")
    log = bytearray(size)
    # CHECK-FIXES: if not size:
    # CHECK-FIXES: if size > 1:
    nvrtc.nvrtcGetProgramLog(program, log)  # FINDING:
    print(log.decode())


def read_afterwards(program):
    _, size = nvrtc.nvrtcGetProgramLogSize(program)
    log = None
    if size > 0:
        log = bytearray(size)
        nvrtc.nvrtcGetProgramLog(program, log)  # FINDING:
        # NO-FIX:
    print(log.decode())


def starts_empty(program):
    _, size = nvrtc.nvrtcGetProgramLogSize(program)
    log = b""
    if size > 0:
        # CHECK-FIXES: log = b""
        # CHECK-FIXES-NEXT: if size > 1:
        log = bytearray(size)
        nvrtc.nvrtcGetProgramLog(program, log)  # FINDING:
    print(log.decode())


def in_handler(program, built):
    try:
        if not built:
            raise RuntimeError("no kernel")
    except RuntimeError:
        _, size = nvrtc.nvrtcGetProgramLogSize(program)
        log = bytearray(size)
        nvrtc.nvrtcGetProgramLog(program, log)  # STRICT:
        print(log.decode())
