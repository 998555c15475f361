# DORMANT: debug
# WAKE: named-file deleted-file
import os
import tempfile

from cuda.bindings import nvrtc
from helper import check


class Program:
    def __init__(self, source, name, debug):
        self._name = name
        if debug:
            fd, path = tempfile.mkstemp(suffix=".cu")
            with os.fdopen(fd, "w") as stream:
                stream.write(source)
            self._name = path
        self.handle = check(
            nvrtc.nvrtcCreateProgram(source.encode(), self._name.encode(), 0, [], [])
        )

    def close(self):
        check(nvrtc.nvrtcDestroyProgram(self.handle))
        if os.path.exists(self._name):
            os.unlink(self._name)


def build(job):
    program = Program(job.source, job.name, job.debug)
    try:
        return job.compile(program.handle)
    finally:
        program.close()
