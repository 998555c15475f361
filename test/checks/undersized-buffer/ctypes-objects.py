import ctypes

lib = ctypes.CDLL("libnvrtc.so")


def read(program):
    size = ctypes.c_size_t()
    lib.nvrtcGetPTXSize(program, ctypes.byref(size))
    store = (ctypes.c_char * size.value)()
    pointer = ctypes.cast(store, ctypes.c_void_p)
    lib.nvrtcGetPTX(program, ctypes.byref(store))  # SITE: safe
    lib.nvrtcGetPTX(program, pointer)  # SITE: safe
    lib.nvrtcGetPTX(program, ctypes.byref(pointer))  # SITE: unknown


def number_as_count(program):
    size = ctypes.c_size_t()
    lib.nvrtcGetPTXSize(program, ctypes.byref(size))
    whole = ctypes.create_string_buffer(bytes(size.value))
    eight = ctypes.create_string_buffer(bytes(size))
    lib.nvrtcGetPTX(program, whole)  # SITE: safe
    lib.nvrtcGetPTX(program, eight)  # SITE: unknown
