from functools import partial

from cuda.bindings import nvrtc


class Grows:
    def __init__(self):
        self.scratch = bytearray(1024)

    def read(self, program):
        _, size = nvrtc.nvrtcGetPTXSize(program)
        if len(self.scratch) < size:
            self.scratch = bytearray(size)
        nvrtc.nvrtcGetPTX(program, self.scratch)  # SITE: safe


class Shrinks:
    def __init__(self):
        self.scratch = bytearray(1024)

    def read(self, program):
        _, size = nvrtc.nvrtcGetPTXSize(program)
        if len(self.scratch) > size:
            self.scratch = bytearray(size)
        nvrtc.nvrtcGetPTX(program, self.scratch)  # FINDING: holds 1024 bytes


class SizedOnce:
    def __init__(self):
        self.scratch = bytearray()

    def read(self, program):
        _, size = nvrtc.nvrtcGetPTXSize(program)
        if not self.scratch:
            self.scratch = bytearray(size)
        nvrtc.nvrtcGetPTX(program, self.scratch)  # SITE: unknown


def in_two_steps(measure, fetch, program):
    _, size = measure(program)
    code = bytearray(size)
    fetch(program, code)  # FINDING: sized for the PTX
    return code


read_cubin = partial(in_two_steps, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetCUBIN)


def through_a_global(program):
    return read_cubin(program)
