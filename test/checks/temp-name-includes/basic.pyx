import tempfile

from cuda.bindings cimport cynvrtc


cdef cynvrtc.nvrtcProgram folder_lost(bytes source, bytes name, bint debug):
    cdef cynvrtc.nvrtcProgram prog
    if debug:
        name = tempfile.mkstemp(suffix=".cu")[1].encode()
    cynvrtc.nvrtcCreateProgram(&prog, source, name, 0, NULL, NULL)  # FINDING:
    cynvrtc.nvrtcCompileProgram(prog, 0, NULL)
    return prog


cdef cynvrtc.nvrtcProgram name_kept(bytes source, bytes name):
    cdef cynvrtc.nvrtcProgram prog
    cynvrtc.nvrtcCreateProgram(&prog, source, name, 0, NULL, NULL)
    cynvrtc.nvrtcCompileProgram(prog, 0, NULL)
    return prog
