from cuda.bindings cimport cynvrtc
from libc.stdio cimport FILE, fread
from libc.stdlib cimport free, malloc


cdef void source_from_file(cynvrtc.nvrtcProgram* prog, FILE* file, size_t size):
    cdef char* source = <char*>malloc(size)
    fread(source, 1, size, file)
    cynvrtc.nvrtcCreateProgram(prog, source, b"k.cu", 0, NULL, NULL)  # FINDING:
    free(source)


cdef void source_terminated(cynvrtc.nvrtcProgram* prog, FILE* file, size_t size):
    cdef char* source = <char*>malloc(size + 1)
    fread(source, 1, size, file)
    source[size] = 0
    cynvrtc.nvrtcCreateProgram(prog, source, b"k.cu", 0, NULL, NULL)
    free(source)
