from cuda.bindings import driver, nvrtc

from helpers import check

SOURCE = b"""
template <class T> __global__ void fill(T *out) {}
extern "C" __global__ void clear(float *out) {}
"""


def load():
    prog = check(nvrtc.nvrtcCreateProgram(SOURCE, b"fill.cu", 0, [], []))
    check(nvrtc.nvrtcAddNameExpression(prog, b"fill<int>"))
    check(nvrtc.nvrtcCompileProgram(prog, 0, []))
    ptx = bytearray(check(nvrtc.nvrtcGetPTXSize(prog)))
    check(nvrtc.nvrtcGetPTX(prog, ptx))
    module = check(driver.cuModuleLoadData(ptx))
    name = check(nvrtc.nvrtcGetLoweredName(prog, b"fill<int>"))
    check(driver.cuModuleGetFunction(module, name))
    check(driver.cuModuleGetFunction(module, b"claer"))  # FINDING: clear
    check(nvrtc.nvrtcGetLoweredName(prog, b"fill<float>"))  # FINDING: fill<float>
    check(nvrtc.nvrtcDestroyProgram(prog))
    return module
