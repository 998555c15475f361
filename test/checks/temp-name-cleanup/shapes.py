import contextlib
import os
import tempfile
import weakref
from pathlib import Path

from cuda.bindings import nvrtc


def spill(source):
    fd, path = tempfile.mkstemp(suffix=".cu")
    with os.fdopen(fd, "w") as stream:
        stream.write(source)
    return path


def in_finally(source, name, debug):
    if debug:
        name = spill(source)
    try:
        return nvrtc.nvrtcCreateProgram(source.encode(), name.encode(), 0, [], [])[1]
    finally:
        with contextlib.suppress(OSError):
            os.remove(name)  # FINDING:


def through_pathlib(source, name=None):
    path = name or spill(source)
    _, prog = nvrtc.nvrtcCreateProgram(source.encode(), os.fsencode(path), 0, [], [])
    nvrtc.nvrtcDestroyProgram(prog)
    Path(path).unlink(missing_ok=True)  # FINDING:


def redirect_can_fail(source, name, debug):
    if debug:
        try:
            name = spill(source)
        except OSError:
            pass
    _, prog = nvrtc.nvrtcCreateProgram(source.encode(), name.encode(), 0, [], [])
    nvrtc.nvrtcDestroyProgram(prog)
    if debug:
        os.unlink(name)  # FINDING:


def same_condition(source, name, debug):
    if debug:
        name = spill(source)
    _, prog = nvrtc.nvrtcCreateProgram(source.encode(), name.encode(), 0, [], [])
    nvrtc.nvrtcDestroyProgram(prog)
    if debug:
        os.unlink(name)


def compared_with_callers(source, name, debug):
    path = spill(source) if debug else name
    _, prog = nvrtc.nvrtcCreateProgram(source.encode(), path.encode(), 0, [], [])
    nvrtc.nvrtcDestroyProgram(prog)
    if path != name:
        os.unlink(path)


def tested_for_temp_folder(source, name, debug):
    path = spill(source) if debug else name
    _, prog = nvrtc.nvrtcCreateProgram(source.encode(), path.encode(), 0, [], [])
    nvrtc.nvrtcDestroyProgram(prog)
    if path.startswith(tempfile.gettempdir()):
        os.unlink(path)


class OwnershipFlag:
    def __init__(self, source, name, debug):
        self.name = name
        self.owns_file = False
        if debug:
            self.name = spill(source)
            self.owns_file = True
        _, self.prog = nvrtc.nvrtcCreateProgram(source.encode(), self.name.encode(), 0, [], [])

    def __del__(self):
        if self.owns_file:
            os.unlink(self.name)


class OptionsKept:
    def __init__(self, source, options):
        self.options = options
        self.name = options.name
        if options.debug or options.lineinfo:
            self.name = spill(source)
        _, self.prog = nvrtc.nvrtcCreateProgram(source.encode(), self.name.encode(), 0, [], [])

    def close(self):
        if self.options.debug or self.options.lineinfo:
            os.unlink(self.name)


class Finaliser:
    def __init__(self, source, name, debug):
        self.name = spill(source) if debug else name
        _, self.prog = nvrtc.nvrtcCreateProgram(source.encode(), self.name.encode(), 0, [], [])
        weakref.finalize(self, os.unlink, self.name)  # FINDING:
