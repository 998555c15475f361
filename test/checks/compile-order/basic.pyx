from cuda.bindings cimport cynvrtc
from libcpp.vector cimport vector


cdef int chosen_per_call(cynvrtc.nvrtcProgram prog, bint fast):
    cdef vector[const char*] options
    options.push_back(b"-arch=sm_120")
    if fast:
        options.push_back(b"--Ofast-compile=max")
    return cynvrtc.nvrtcCompileProgram(prog, options.size(), options.data())  # FINDING:


cdef int level_that_leaves_no_trace(cynvrtc.nvrtcProgram prog, bint fast):
    cdef vector[const char*] options
    options.push_back(b"-arch=sm_120")
    if fast:
        options.push_back(b"--Ofast-compile=mid")
    return cynvrtc.nvrtcCompileProgram(prog, options.size(), options.data())
