import os
import tempfile

from cuda.bindings import nvrtc


def print_log(prog):
    _, size = nvrtc.nvrtcGetProgramLogSize(prog)
    log = b" " * size
    nvrtc.nvrtcGetProgramLog(prog, log)
    print(log.decode())


class Program:
    def same_line_twice(self, first, second):
        ptx = bytearray(1024)
        prog = first
        nvrtc.nvrtcGetPTX(prog, ptx)
        print(ptx.decode())
        prog = second
        nvrtc.nvrtcGetPTX(prog, ptx)
        print(ptx.decode())


def save(prog, path):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = bytearray(size)
    nvrtc.nvrtcGetPTX(prog, ptx)
    with open(path, "wb") as file:
        file.write(ptx)


def cut_binary(prog):
    _, size = nvrtc.nvrtcGetCUBINSize(prog)
    cubin = bytearray(size)
    nvrtc.nvrtcGetCUBIN(prog, cubin)
    return bytes(cubin[:-1])


def build(source, name, debug):
    if debug:
        _, name = tempfile.mkstemp(".cu")
    _, prog = nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], [])
    (status,) = nvrtc.nvrtcCompileProgram(prog, 1, [b"-arch=sm_80"])
    os.unlink(name)
    return status, prog
