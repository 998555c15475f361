import array

import numpy as np
from hip import hiprtc


def sized(program):
    _, size = hiprtc.hiprtcGetCodeSize(program)
    hiprtc.hiprtcGetCode(program, array.array("B", bytes(size)))  # SITE: safe
    hiprtc.hiprtcGetCode(program, array.array("b", [0] * size))  # SITE: safe
    hiprtc.hiprtcGetCode(program, array.array("B", [0]) * size)  # SITE: safe
    hiprtc.hiprtcGetCode(program, np.empty(size, np.uint8))  # SITE: safe
    hiprtc.hiprtcGetCode(program, np.zeros(shape=(size,), dtype="S1"))  # SITE: safe
    hiprtc.hiprtcGetCode(program, np.ones(size, np.dtype("u1")))  # SITE: safe


def one_short(program):
    _, size = hiprtc.hiprtcGetCodeSize(program)
    image = array.array("B", bytes(size - 1))
    hiprtc.hiprtcGetCode(program, image)  # FINDING: one byte short
    # NO-FIX:


def wider_elements(program, int8_or_wider, b):
    hiprtc.hiprtcGetCode(program, array.array("i", [0] * 64))  # SITE: unknown
    hiprtc.hiprtcGetCode(program, np.zeros(64, int8_or_wider))  # SITE: unknown
    hiprtc.hiprtcGetCode(program, np.zeros(64, b))  # SITE: unknown
