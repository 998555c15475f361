from cuda.bindings import nvrtc


def empty_log(prog):
    _, size = nvrtc.nvrtcGetProgramLogSize(prog)  # NOTE: the size is 1
    log = b" " * size
    # CHECK-FIXES: log = bytearray(size)
    nvrtc.nvrtcGetProgramLog(prog, log)  # FINDING: Python's shared one-byte object
    return log[:-1].decode()


def ruled_out_by_guard(prog):
    _, size = nvrtc.nvrtcGetProgramLogSize(prog)
    if size <= 1:
        return ""
    log = b" " * size
    nvrtc.nvrtcGetProgramLog(prog, log)
    return log[:-1].decode()


def fresh_bytes(prog):
    log = bytes(nvrtc.nvrtcGetProgramLogSize(prog)[1])
    nvrtc.nvrtcGetProgramLog(prog, log)
    return log[:-1].decode()


def zero_over_zero(prog):
    log = b"\0" * nvrtc.nvrtcGetProgramLogSize(prog)[1]
    nvrtc.nvrtcGetProgramLog(prog, log)  # STRICT: Python's shared one-byte object
    return log[:-1].decode()


def empty_ptx(prog):
    assert nvrtc.nvrtcCompileProgram(prog, 1, [b"-dlto"])[0] == 0
    ptx = b" " * nvrtc.nvrtcGetPTXSize(prog)[1]
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: empty PTX makes 'ptx'
    return ptx


def folded_constant(prog):
    ptx = b" " * 4096
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: is a constant that Python shares
    return ptx


def two_names_for_one_object(prog):
    room = max(nvrtc.nvrtcGetPTXSize(prog)[1], nvrtc.nvrtcGetCUBINSize(prog)[1])
    ptx = cubin = bytearray(room)
    nvrtc.nvrtcGetPTX(prog, ptx)
    nvrtc.nvrtcGetCUBIN(prog, cubin)  # FINDING: the CUBIN overwrites the PTX
    return bytes(ptx), bytes(cubin)
