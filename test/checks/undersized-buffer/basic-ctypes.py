import ctypes

lib = ctypes.CDLL("libnvrtc.so")


def no_query(prog):
    ptx = ctypes.create_string_buffer(4096)
    # CHECK-FIXES: lib.nvrtcGetPTXSize(prog, ctypes.byref([[SIZE:[a-z_]+]]))
    # CHECK-FIXES-NEXT: ptx = ctypes.create_string_buffer([[SIZE]].value)
    lib.nvrtcGetPTX(prog, ptx)  # FINDING: holds 4096 bytes
    return ptx.value


def array_type(prog):
    size = ctypes.c_size_t()
    lib.nvrtcGetPTXSize(prog, ctypes.byref(size))
    ptx = (ctypes.c_char * size.value)()
    lib.nvrtcGetPTX(prog, ptx)  # SITE: safe
    return ptx.value
