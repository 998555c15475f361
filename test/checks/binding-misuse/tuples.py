import ctypes

from cuda.bindings import driver, nvrtc
from hip import hiprtc


def as_if_it_raised(source):
    prog = hiprtc.hiprtcCreateProgram(source, b"k", 0, [], [])
    hiprtc.hiprtcCompileProgram(prog, 0, [])  # FINDING: 'prog' is the whole
    size = hiprtc.hiprtcGetCodeSize(prog)
    code = bytearray(size)  # NOTE: likewise, 'size' is the whole
    hiprtc.hiprtcGetCode(prog, code)  # SITE: faulty
    hiprtc.hiprtcDestroyProgram(prog)
    return code


def as_size(prog):
    size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = bytearray(size)  # FINDING: not a size
    nvrtc.nvrtcGetPTX(prog, ptx)  # SITE: faulty
    return ptx


def as_guard(prog):
    return nvrtc.nvrtcGetProgramLogSize(prog) > 1  # FINDING: not a size


def as_status(prog):
    status = nvrtc.nvrtcCompileProgram(prog, 0, [])
    return status == nvrtc.nvrtcResult.NVRTC_SUCCESS  # FINDING: never equals


def as_zero(module):
    return driver.cuModuleUnload(module) != 0  # FINDING: (status,) tuple


def as_module(image):
    module = driver.cuModuleLoadData(image)
    return driver.cuModuleGetFunction(module, b"k")  # FINDING: refuses


def compared_with_tuple(prog):
    result = nvrtc.nvrtcCompileProgram(prog, 0, [])
    return not result or result == (nvrtc.nvrtcResult.NVRTC_SUCCESS,)


def either_kind(prog):
    result = nvrtc.nvrtcCompileProgram(prog, 0, [])
    if type(result) is tuple:
        result = result[0]
    return result == 0


def namesake(wrapper, prog):
    return ctypes.create_string_buffer(wrapper.nvrtcGetPTXSize(prog))


def shadowed(nvrtc, prog):
    return bytearray(nvrtc.nvrtcGetPTXSize(prog))
