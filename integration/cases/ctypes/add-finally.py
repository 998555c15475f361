# WAKE: clean,warning,error leak
import ctypes

from helper import CompileError, check_status

lib = ctypes.CDLL("libnvrtc.so")


def build(job):
    prog = ctypes.c_void_p()
    check_status(
        lib.nvrtcCreateProgram(
            ctypes.byref(prog), job.source.encode(), b"kernel.cu", 0, None, None
        )
    )
    options = (ctypes.c_char_p * 1)(job.arch.encode())
    status = lib.nvrtcCompileProgram(prog, 1, options)
    size = ctypes.c_size_t()
    check_status(lib.nvrtcGetProgramLogSize(prog, ctypes.byref(size)))
    if size.value > 1:
        log = ctypes.create_string_buffer(size.value)
        check_status(lib.nvrtcGetProgramLog(prog, log))
        print(log.value.decode())
    if status != 0:
        raise CompileError
    check_status(lib.nvrtcGetPTXSize(prog, ctypes.byref(size)))
    ptx = ctypes.create_string_buffer(size.value)
    check_status(lib.nvrtcGetPTX(prog, ptx))
    return ptx.value
