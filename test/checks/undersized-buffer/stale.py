import numpy as np
from cuda.bindings import nvrtc

from .native import ffi, lib


def replaced_whole(prog):
    out = bytearray(1)
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    out[:] = bytes(size)
    nvrtc.nvrtcGetPTX(prog, out)  # SITE: safe


def replaced_in_part(prog, header):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    out = bytearray(size)
    out[:16] = header
    nvrtc.nvrtcGetPTX(prog, out)  # SITE: unknown


def address_of_a_temporary(prog):
    size = ffi.new("size_t *")
    lib.nvrtcGetPTXSize(prog, size)
    kept = np.empty(size[0], np.uint8)
    lib.nvrtcGetPTX(prog, kept.ctypes.data)  # SITE: safe
    address = np.empty(size[0], np.uint8).ctypes.data
    lib.nvrtcGetPTX(prog, address)  # SITE: unknown


def offset(prog):
    size = ffi.new("size_t *")
    lib.nvrtcGetPTXSize(prog, size)
    text = ffi.new("char[]", size[0])
    lib.nvrtcGetPTX(prog, text + 4)  # SITE: unknown


GETTERS = {"cubin": (nvrtc.nvrtcGetCUBINSize, nvrtc.nvrtcGetCUBIN)}  # SITE: unknown
