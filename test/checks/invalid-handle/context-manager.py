# CHECKS: cujit-invalid-handle,cujit-handle-leak
from contextlib import contextmanager

from cuda.bindings import nvrtc


@contextmanager
def program(source, name=b"k.cu"):
    _, prog = nvrtc.nvrtcCreateProgram(source, name, 0, [], [])
    try:
        yield prog
    finally:
        nvrtc.nvrtcDestroyProgram(prog)


@contextmanager
def unguarded(source):
    _, prog = nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], [])
    yield prog
    nvrtc.nvrtcDestroyProgram(prog)


def inside(source):
    with program(source) as first, program(source) as second:
        return nvrtc.nvrtcGetPTXSize(first), nvrtc.nvrtcGetPTXSize(second)


def returns_early(source):
    with unguarded(source) as handle:
        return nvrtc.nvrtcGetPTXSize(handle)


def afterwards(source):
    with program(source) as handle:
        pass
    return nvrtc.nvrtcGetPTXSize(handle)  # FINDING:
