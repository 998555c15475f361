from cuda.bindings import nvrtc


class Mutable:
    def __init__(self):
        self.text = bytearray()

    def read(self, program):
        _, size = nvrtc.nvrtcGetPTXSize(program)
        self.text += bytes(size)
        nvrtc.nvrtcGetPTX(program, self.text)  # SITE: safe


class Immutable:
    def __init__(self):
        self.text = b""

    def read(self, program):
        _, size = nvrtc.nvrtcGetPTXSize(program)
        self.text += bytearray(size)
        nvrtc.nvrtcGetPTX(program, self.text)  # FINDING: immutable


def either(program, text):
    _, size = nvrtc.nvrtcGetPTXSize(program)
    text += bytes(size)
    nvrtc.nvrtcGetPTX(program, text)  # SITE: unknown
