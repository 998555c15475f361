import os

from cuda.bindings import nvrtc

FAST = os.environ.get("FAST_BUILD") == "1"


def chosen_per_call(prog, arch, level):
    options = [f"-arch=sm_{arch}".encode()]
    if level == 0:
        options.append(b"--Ofast-compile=max")
    return nvrtc.nvrtcCompileProgram(prog, len(options), options)  # FINDING: some calls


def chosen_per_process(prog):
    options = [b"-arch=sm_120"]
    if FAST:
        options.append(b"--Ofast-compile=max")
    return nvrtc.nvrtcCompileProgram(prog, len(options), options)


def affected_releases_excluded(prog, fast):
    _, major, minor = nvrtc.nvrtcVersion()
    options = [b"-arch=sm_120"]
    if fast and (major, minor) < (13, 1):
        options.append(b"--Ofast-compile=max")
    return nvrtc.nvrtcCompileProgram(prog, len(options), options)


def debug_per_call(prog, debug):
    options = [b"-arch=sm_120"] + ([b"-G"] if debug else [])
    return nvrtc.nvrtcCompileProgram(prog, len(options), options)  # STRICT: with -G


def debug_then_release(first, second):
    nvrtc.nvrtcCompileProgram(first, 2, [b"-arch=sm_120", b"-G"])
    nvrtc.nvrtcCompileProgram(second, 1, [b"-arch=sm_120"])  # FINDING: already compiled


def both_debug(first, second):
    options = [b"-arch=sm_120", b"-G"]
    nvrtc.nvrtcCompileProgram(first, 2, options)
    nvrtc.nvrtcCompileProgram(second, 2, options)


class Module:
    def __init__(self, level):
        self.level = level

    def build(self, prog):
        options = [b"-arch=sm_120"]
        if self.level == 0:
            options += [b"--Ofast-compile=max"]
        return nvrtc.nvrtcCompileProgram(prog, len(options), options)  # FINDING:
