import hashlib

from cuda.bindings import nvrtc


def read_by_closure(program):
    def digest():
        return hash(ptx), hashlib.md5(ptx)

    _, size = nvrtc.nvrtcGetPTXSize(program)
    ptx = b" " * size
    nvrtc.nvrtcGetPTX(program, ptx)  # FINDING:
    # CHECK-FIXES: ptx = bytes(ptx)
    return digest()


def read_through_locals(program):
    _, size = nvrtc.nvrtcGetPTXSize(program)
    code = b" " * size
    nvrtc.nvrtcGetPTX(program, code)  # FINDING:
    # CHECK-FIXES: code = bytes(code)
    return locals()


def type_is_hidden(program):
    _, bytes = nvrtc.nvrtcGetPTXSize(program)
    ptx = b" " * bytes
    nvrtc.nvrtcGetPTX(program, ptx)  # FINDING:
    # NO-FIX:
    return ptx


def type_is_hidden_by_parameter(program, bytes=0):
    _, size = nvrtc.nvrtcGetPTXSize(program)
    ptx = b" " * size
    nvrtc.nvrtcGetPTX(program, ptx)  # FINDING:
    # NO-FIX:
    return ptx
