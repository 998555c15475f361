from cuda.bindings import nvrtc


class Program:
    def __init__(self, source):
        _, self.handle = nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], [])

    @property
    def log(self):
        _, size = nvrtc.nvrtcGetProgramLogSize(self.handle)
        if size <= 1:
            return ""
        text = bytearray(size)
        nvrtc.nvrtcGetProgramLog(self.handle, text)  # SITE: safe
        return text[:-1].decode()


def errors(source):
    program = Program(source)
    (status,) = nvrtc.nvrtcCompileProgram(program.handle, 0, [])
    found = program.log if status != nvrtc.nvrtcResult.NVRTC_SUCCESS else ""
    nvrtc.nvrtcDestroyProgram(program.handle)
    return found
