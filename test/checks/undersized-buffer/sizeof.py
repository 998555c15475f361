import ctypes

lib = ctypes.CDLL("libnvrtc.so")


def of_wide_elements(program):
    size = ctypes.c_size_t()
    lib.nvrtcGetPTXSize(program, ctypes.byref(size))
    words = (ctypes.c_int * (size.value // 4 + 1))()
    ptx = ctypes.create_string_buffer(ctypes.sizeof(words))
    lib.nvrtcGetPTX(program, ptx)  # SITE: safe
    return ptx


def of_a_fixed_array(program):
    words = (ctypes.c_int * 4)()
    ptx = ctypes.create_string_buffer(ctypes.sizeof(words))
    lib.nvrtcGetPTX(program, ptx)  # FINDING: holds 16 bytes
    return ptx


def of_a_scalar(program):
    size = ctypes.c_size_t()
    lib.nvrtcGetPTXSize(program, ctypes.byref(size))
    ptx = ctypes.create_string_buffer(ctypes.sizeof(size))
    lib.nvrtcGetPTX(program, ptx)  # SITE: unknown
    return ptx
