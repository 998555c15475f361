import ctypes

lib = ctypes.CDLL("libnvrtc.so")


def name_after_destroy(prog):
    name = ctypes.c_char_p()
    lib.nvrtcGetLoweredName(prog, b"k<int>", ctypes.byref(name))
    lib.nvrtcDestroyProgram(ctypes.byref(prog))
    return name.value  # FINDING: the lowered name is used after


def name_copied(prog):
    name = ctypes.c_char_p()
    lib.nvrtcGetLoweredName(prog, b"k<int>", ctypes.byref(name))
    copy = name.value
    lib.nvrtcDestroyProgram(ctypes.byref(prog))
    return copy
