# WAKE: clean,warning stray-nul
from pathlib import Path

from libc.stdint cimport intptr_t
from libcpp.vector cimport vector
from cuda.bindings cimport cynvrtc

from helper import check_status


def fetch_code(intptr_t handle):
    cdef cynvrtc.nvrtcProgram prog = <cynvrtc.nvrtcProgram>handle
    cdef size_t size = 0
    cdef vector[char] ptx
    check_status(cynvrtc.nvrtcGetPTXSize(prog, &size))
    ptx.resize(size)
    check_status(cynvrtc.nvrtcGetPTX(prog, ptx.data()))
    with open("cache.ptx", "wb") as cache:
        cache.write(ptx.data()[:size])
    return Path("cache.ptx").read_bytes()
