import ctypes

lib = ctypes.CDLL("libhiprtc.so")


def encoded_str(prog):
    size = ctypes.c_size_t()
    lib.hiprtcGetCodeSize(prog, ctypes.byref(size))
    code = ("0" * size.value).encode("utf-8")
    lib.hiprtcGetCode(prog, code)  # FINDING: use ctypes.create_string_buffer
    return code
    # CHECK-FIXES: code = ctypes.create_string_buffer(size.value)
    # CHECK-FIXES: code.raw


def pointer_into_bytes(prog):
    size = ctypes.c_size_t()
    lib.hiprtcGetCodeSize(prog, ctypes.byref(size))
    code = bytes(size.value)
    lib.hiprtcGetCode(prog, ctypes.c_char_p(code))  # FINDING: an immutable bytes object
    return code
