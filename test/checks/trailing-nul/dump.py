from pathlib import Path

from cuda.bindings import driver, nvrtc


def build(path):
    _, program = nvrtc.nvrtcCreateProgram(Path(path).read_bytes(), b"k.cu", 0, [], [])
    _, size = nvrtc.nvrtcGetPTXSize(program)
    ptx = bytearray(size)
    nvrtc.nvrtcGetPTX(program, ptx)
    with Path("k.ptx").open("wb") as dump:
        dump.write(ptx)  # FINDING: written to a file
    return driver.cuModuleLoadData(bytes(ptx))
