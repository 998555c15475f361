import cupy as cp
import numpy as np
import pytest

SOURCE = """
extern "C" __global__ void narrow(float *out, float gain) {}
extern "C" __global__ void wide(double *out, double gain, int n) {}
"""
narrow = cp.RawKernel(SOURCE, "narrow")
wide = cp.RawKernel(SOURCE, "wide")


def default_is_not_assumed(out, gain=1.0):
    narrow((1,), (1,), (out, gain))


def typed_by_caller(out, gain):
    narrow((1,), (1,), (out, gain))  # FINDING: Python float


def caller(out):
    typed_by_caller(out, 3 / 2)


def chosen_together(out, precise):
    kernel = wide if precise else narrow
    args = [out, np.float32(1)]
    if precise:
        args = [out, 1.0, 4]
    kernel((1,), (1,), args)


def chosen_by_type(out):
    if out.dtype == cp.float32:
        narrow((1,), (1,), (out, cp.float32(1)))
    elif str(out.dtype) == "float64":
        wide((1,), (1,), (out, 1.0, 4))


def both_types():
    chosen_by_type(cp.zeros(4))
    chosen_by_type(cp.zeros(4, "f4"))
    chosen_by_type(cp.zeros(4, "i4"))


def grown(out, more, fill):
    args = [out]
    for each in more:
        args.append(each)
    wide((1,), (1,), args)
    other = [out]
    fill(other)
    wide((1,), (1,), other)


def changed_in_loop(steps):
    out = cp.zeros(4)
    for step in range(steps):
        if step > 0:
            narrow((1,), (1,), (out, cp.float32(1)))
        out = out.astype(cp.float32)


def promoted():
    out = cp.arange(4, dtype=cp.int32) * 0.5
    narrow((1,), (1,), (out[1:], cp.float32(1)))  # FINDING: float64
    narrow((1,), (1,), (cp.ones(4, "float32") * 0.5, cp.float32(1)))


def meant_to_fail(out):
    with pytest.raises(Exception):
        narrow((1,), (1,), (out,))


class Filled:
    def __init__(self, out):
        self.args = [out]
        self.gain = 1.0

    def run(self, out):
        narrow((1,), (1,), self.args)
        narrow((1,), (1,), (out, self.gain))

    def add(self, gain):
        self.args.append(gain)
        self.gain = gain
