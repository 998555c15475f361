import os
import tempfile

from cuda.bindings import nvrtc


class OneAttributeForBoth:
    def __init__(self, source, name, debug=False):
        self._name = name
        if debug:
            fd, path = tempfile.mkstemp(suffix=".cu")
            os.close(fd)
            self._name = path
            # CHECK-FIXES: self._temp_path = self._name
        _, self._prog = nvrtc.nvrtcCreateProgram(source, self._name.encode(), 0, [], [])

    def close(self):
        nvrtc.nvrtcDestroyProgram(self._prog)
        if os.path.exists(self._name):
            os.unlink(self._name)  # FINDING: the caller's own file
            # CHECK-FIXES: os.unlink(self._temp_path)


class SeparateAttribute:
    def __init__(self, source, name, debug=False):
        self._name = name
        self._temp = None
        if debug:
            fd, path = tempfile.mkstemp(suffix=".cu")
            os.close(fd)
            self._name = self._temp = path
        _, self._prog = nvrtc.nvrtcCreateProgram(source, self._name.encode(), 0, [], [])

    def close(self):
        nvrtc.nvrtcDestroyProgram(self._prog)
        if self._temp is not None:
            os.unlink(self._temp)


def deleted_in_finally(source, name, debug):
    if debug:
        _, name = tempfile.mkstemp(suffix=".cu")
    try:
        return nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], [])[1]
    finally:
        os.remove(name)  # FINDING: the caller's own file


def file_made_for_this_call(source, name):
    _, prog = nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], [])
    os.remove(name)
    return prog
