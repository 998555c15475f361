import array

import numpy as np
from cuda.bindings import nvrtc


def sized(program):
    _, size = nvrtc.nvrtcGetCUBINSize(program)
    nvrtc.nvrtcGetCUBIN(program, array.array("B", bytes(size)))  # SITE: safe
    nvrtc.nvrtcGetCUBIN(program, array.array("b", [0] * size))  # SITE: safe
    nvrtc.nvrtcGetCUBIN(program, array.array("B", [0]) * size)  # SITE: safe
    nvrtc.nvrtcGetCUBIN(program, np.empty(size, np.uint8))  # SITE: safe
    nvrtc.nvrtcGetCUBIN(program, np.zeros(shape=(size,), dtype="S1"))  # SITE: safe
    nvrtc.nvrtcGetCUBIN(program, np.ones(size, np.dtype("u1")))  # SITE: safe


def one_short(program):
    _, size = nvrtc.nvrtcGetCUBINSize(program)
    image = array.array("B", bytes(size - 1))
    nvrtc.nvrtcGetCUBIN(program, image)  # FINDING: one byte short
    # NO-FIX:


def wider_elements(program, int8_or_wider, b):
    nvrtc.nvrtcGetCUBIN(program, array.array("i", [0] * 64))  # SITE: unknown
    nvrtc.nvrtcGetCUBIN(program, np.zeros(64, int8_or_wider))  # SITE: unknown
    nvrtc.nvrtcGetCUBIN(program, np.zeros(64, b))  # SITE: unknown
