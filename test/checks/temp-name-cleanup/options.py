import os
import tempfile

from cuda.bindings import nvrtc
from settings import scratch_name, validated


class Program:
    def __init__(self, source, options):
        options = validated(options)
        self.name = options.name
        if options.debug:
            _, self.name = tempfile.mkstemp(suffix=".cu")
        _, self.handle = nvrtc.nvrtcCreateProgram(source, self.name.encode(), 0, [], [])

    def close(self):
        os.unlink(self.name)  # FINDING: the caller's own file


class NamedElsewhere:
    def __init__(self, source, options):
        self.name = scratch_name(options)
        if options.debug:
            _, self.name = tempfile.mkstemp(suffix=".cu")
        _, self.handle = nvrtc.nvrtcCreateProgram(source, self.name.encode(), 0, [], [])

    def close(self):
        os.unlink(self.name)
