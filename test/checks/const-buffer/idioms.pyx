from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from cuda.bindings cimport cynvrtc
from libcpp.string cimport string
from libcpp.vector cimport vector


cdef through_c_str(cynvrtc.nvrtcProgram program):
    cdef size_t size
    cdef string ptx
    cynvrtc.nvrtcGetPTXSize(program, &size)
    ptx.resize(size)
    cynvrtc.nvrtcGetPTX(program, <char*>ptx.c_str())  # FINDING: read-only pointer


cdef fresh_bytes_with_its_own_terminator(cynvrtc.nvrtcProgram program):
    cdef size_t size
    cynvrtc.nvrtcGetPTXSize(program, &size)
    ptx = PyBytes_FromStringAndSize(NULL, size - 1)
    cynvrtc.nvrtcGetPTX(program, PyBytes_AS_STRING(ptx))  # SITE: safe
    return ptx


cdef constructed(cynvrtc.nvrtcProgram program):
    cdef size_t size
    cynvrtc.nvrtcGetPTXSize(program, &size)
    cdef vector[char] ptx = vector[char](size)
    cynvrtc.nvrtcGetPTX(program, &ptx[0])  # SITE: safe


cdef annotated(cynvrtc.nvrtcProgram program):
    cdef size_t size
    cynvrtc.nvrtcGetPTXSize(program, &size)
    ptx: bytes = b" " * size
    cynvrtc.nvrtcGetPTX(program, ptx)  # FINDING:
    # CHECK-FIXES: {{^}}    ptx = bytearray(size)
    return ptx
