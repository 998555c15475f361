# SOURCE: ptx
# WAKE: long-log overflow
import ctypes

from helper import CompileError, check_status

lib = ctypes.CDLL("libnvptxcompiler.so")


def build(job):
    ptx = job.source.encode()
    compiler = ctypes.c_void_p()
    check_status(
        lib.nvPTXCompilerCreate(ctypes.byref(compiler), ctypes.c_size_t(len(ptx)), ptx)
    )
    try:
        options = (ctypes.c_char_p * 1)(job.arch.encode())
        status = lib.nvPTXCompilerCompile(compiler, 1, options)
        size = ctypes.c_size_t()
        check_status(lib.nvPTXCompilerGetErrorLogSize(compiler, ctypes.byref(size)))
        errors = ctypes.create_string_buffer(1024)
        check_status(lib.nvPTXCompilerGetErrorLog(compiler, errors))
        print(errors.value.decode(), end="")
        if status != 0:
            raise CompileError
        check_status(
            lib.nvPTXCompilerGetCompiledProgramSize(compiler, ctypes.byref(size))
        )
        cubin = ctypes.create_string_buffer(size.value)
        check_status(lib.nvPTXCompilerGetCompiledProgram(compiler, cubin))
        return cubin.raw
    finally:
        check_status(lib.nvPTXCompilerDestroy(ctypes.byref(compiler)))
