# WAKE: clean,warning,error leak
from libcpp.vector cimport vector
from cuda.bindings cimport cynvrtc

from helper import CompileError, check_status


def build(job):
    cdef bytes source = job.source.encode()
    cdef bytes arch = job.arch.encode()
    cdef const char* option = arch
    cdef cynvrtc.nvrtcProgram prog
    cdef cynvrtc.nvrtcResult status
    cdef size_t size = 0
    cdef vector[char] log, cubin
    check_status(cynvrtc.nvrtcCreateProgram(&prog, source, b"kernel.cu", 0, NULL, NULL))
    status = cynvrtc.nvrtcCompileProgram(prog, 1, &option)
    check_status(cynvrtc.nvrtcGetProgramLogSize(prog, &size))
    if size > 1:
        log.resize(size)
        check_status(cynvrtc.nvrtcGetProgramLog(prog, log.data()))
        print(log.data()[:size - 1].decode())
    if status != cynvrtc.NVRTC_SUCCESS:
        raise CompileError
    check_status(cynvrtc.nvrtcGetCUBINSize(prog, &size))
    cubin.resize(size)
    check_status(cynvrtc.nvrtcGetCUBIN(prog, cubin.data()))
    return cubin.data()[:size]
