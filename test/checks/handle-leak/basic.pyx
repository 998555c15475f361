from cuda.bindings cimport cynvrtc


def failure_raises(bytes source):
    cdef cynvrtc.nvrtcProgram prog
    cynvrtc.nvrtcCreateProgram(&prog, source, b"k.cu", 0, NULL, NULL)  # FINDING:
    if cynvrtc.nvrtcCompileProgram(prog, 0, NULL) != 0:
        raise RuntimeError("bad kernel")
    cynvrtc.nvrtcDestroyProgram(&prog)
    # CHECK-FIXES: != 0:
    # CHECK-FIXES-NEXT: cynvrtc.nvrtcDestroyProgram(&prog)
    # CHECK-FIXES-NEXT: raise RuntimeError


cdef class Program:
    cdef cynvrtc.nvrtcProgram handle

    def __init__(self, bytes source):
        cynvrtc.nvrtcCreateProgram(&self.handle, source, b"k.cu", 0, NULL, NULL)

    def __dealloc__(self):
        cynvrtc.nvrtcDestroyProgram(&self.handle)
