import os
import tempfile

from cuda.bindings cimport cynvrtc


cdef class Careful:
    cdef bytes _name
    cdef object _spilled
    cdef cynvrtc.nvrtcProgram _handle

    def __init__(self, str code, options):
        self._name = options.name.encode()
        self._spilled = None
        if options.debug:
            with tempfile.NamedTemporaryFile("w", suffix=".cu", delete=False) as file:
                file.write(code)
            self._spilled = file.name
            self._name = file.name.encode()
        cdef bytes text = code.encode()
        cynvrtc.nvrtcCreateProgram(&self._handle, text, self._name, 0, NULL, NULL)

    def close(self):
        cynvrtc.nvrtcDestroyProgram(&self._handle)
        if self._spilled is not None:
            os.unlink(self._spilled)


cdef class Careless:
    cdef bytes _name
    cdef cynvrtc.nvrtcProgram _handle

    def __init__(self, str code, options):
        self._name = options.name.encode()
        if options.debug:
            with tempfile.NamedTemporaryFile("w", suffix=".cu", delete=False) as file:
                file.write(code)
            self._name = file.name.encode()
        cdef bytes text = code.encode()
        cynvrtc.nvrtcCreateProgram(&self._handle, text, self._name, 0, NULL, NULL)

    def close(self):
        cynvrtc.nvrtcDestroyProgram(&self._handle)
        self._remove_source()

    def __dealloc__(self):
        self._remove_source()

    def _remove_source(self):
        path = self._name.decode()
        if os.path.exists(path):
            os.unlink(path)  # FINDING: caller's own file
