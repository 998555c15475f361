# DORMANT: debug
# WAKE: named-file deleted-file
import os
import tempfile

from libc.stdint cimport intptr_t
from cuda.bindings cimport cynvrtc

from helper import check_status


cdef class Program:
    cdef bytes _name
    cdef cynvrtc.nvrtcProgram _handle

    def __init__(self, str source, str name, bint debug):
        cdef bytes text = source.encode()
        self._name = name.encode()
        if debug:
            fd, path = tempfile.mkstemp(suffix=".cu")
            with os.fdopen(fd, "w") as stream:
                stream.write(source)
            self._name = path.encode()
        check_status(cynvrtc.nvrtcCreateProgram(
            &self._handle, <const char*>text, <const char*>self._name, 0, NULL, NULL))

    def close(self):
        check_status(cynvrtc.nvrtcDestroyProgram(&self._handle))
        if os.path.exists(self._name):
            os.unlink(self._name)


def build(job):
    cdef Program program = Program(job.source, job.name, job.debug)
    try:
        return job.compile(<intptr_t>program._handle)
    finally:
        program.close()
