import numpy as np
from cuda.bindings import driver, nvrtc

SOURCE = 'extern "C" __global__ void k() {}'


def fetched(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = bytearray(size)
    nvrtc.nvrtcGetPTX(prog, ptx)
    ptx = np.char.array(ptx)  # FINDING: one decimal string for each byte
    # CHECK-FIXES: ptx = np.char.array(bytes(ptx))
    return ptx


def converted(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = bytearray(size)
    nvrtc.nvrtcGetPTX(prog, ptx)
    return driver.cuModuleLoadData(np.char.array(bytes(ptx)).ctypes.data)


def loaded(file):
    image = np.char.array(bytearray(file.read()))  # FINDING: decimal
    return driver.cuModuleLoadData(image.ctypes.data)  # NOTE: loaded here


def decoded(ptx):
    image = np.char.array(ptx.decode())  # FINDING: four bytes to a character
    return driver.cuModuleLoadData(image.ctypes.data)


def not_an_image(data):
    return np.char.array(bytearray(data))


def source():
    return driver.cuModuleLoadData(SOURCE.encode())  # FINDING: CUDA source


def as_path(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = bytearray(size)
    nvrtc.nvrtcGetPTX(prog, ptx)
    return driver.cuModuleLoad(bytes(ptx))  # FINDING: where a file's name belongs


def path():
    return driver.cuModuleLoadData(b"kernel.ptx")  # FINDING: a file's name where
