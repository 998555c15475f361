import os
import tempfile

from cuda.bindings import nvrtc


def renamed(source, name, debug):
    if debug:
        _, name = tempfile.mkstemp(".cu")
        os.rename(name, name + "h")
        name += "h"
    _, prog = nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], [])
    nvrtc.nvrtcDestroyProgram(prog)
    os.remove(name)  # FINDING:
    # NO-FIX:


class Reflected:
    def __init__(self, source, name, debug):
        self.name = name
        if debug:
            _, self.name = tempfile.mkstemp(".cu")
        _, self.prog = nvrtc.nvrtcCreateProgram(source, self.name.encode(), 0, [], [])

    def update(self, **changes):
        vars(self).update(changes)

    def close(self):
        os.unlink(self.name)  # FINDING:
        # NO-FIX:
