import ctypes

from cuda.bindings import nvrtc

lib = ctypes.CDLL("libnvrtc.so")


def through_the_bindings(prog):
    ptx = bytearray(4096)
    # CHECK-FIXES: = nvrtc.nvrtcGetPTXSize(prog)[1]
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: holds 4096 bytes
    return ptx


def through_ctypes(prog):
    ptx = ctypes.create_string_buffer(4096)
    # CHECK-FIXES: lib.nvrtcGetPTXSize(prog, ctypes.byref(
    lib.nvrtcGetPTX(prog, ptx)  # FINDING: holds 4096 bytes
    return ptx.value
