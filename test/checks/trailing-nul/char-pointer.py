import ctypes

lib = ctypes.CDLL("libnvrtc.so")


def dump(program, path, whole_path):
    size = ctypes.c_size_t()
    lib.nvrtcGetPTXSize(program, ctypes.byref(size))
    text = b" " * size.value
    pointer = ctypes.c_char_p(text)
    lib.nvrtcGetPTX(program, pointer)
    with open(path, "wb") as out:
        out.write(pointer.value)
    with open(whole_path, "wb") as out:
        out.write(text)  # FINDING: with its terminator
