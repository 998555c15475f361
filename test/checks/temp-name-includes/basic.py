import os
import tempfile

from cuda.bindings import nvrtc


def check(result):
    status, *values = result
    if status != 0:
        raise RuntimeError(status)
    return values[0] if values else None


def folder_lost(source, name, debug):
    options = []
    if debug:
        fd, name = tempfile.mkstemp(suffix=".cu")  # NOTE: the name is replaced here
        os.close(fd)
        options.append(b"-lineinfo")
    prog = check(nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], []))
    # FINDING: a temporary path replaces the caller's program name
    # NO-FIX:
    check(nvrtc.nvrtcCompileProgram(prog, len(options), options))  # NOTE: do not add
    return prog


def only_another_folder(source, name):
    with tempfile.NamedTemporaryFile(suffix=".cu", delete=False) as copy:
        copy.write(source)
        name = copy.name
    prog = check(nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], []))  # FINDING:
    check(nvrtc.nvrtcCompileProgram(prog, 1, [b"-I/usr/local/cuda/include"]))
    return prog


def folder_passed_back(source, name, debug):
    options = []
    if debug:
        folder = os.path.dirname(os.path.abspath(name))
        options.append(f"--include-path={folder}".encode())
        fd, name = tempfile.mkstemp(suffix=".cu")
        os.close(fd)
    prog = check(nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], []))
    check(nvrtc.nvrtcCompileProgram(prog, len(options), options))
    return prog


def working_directory_passed(source, name, debug):
    options = [f"-I{os.getcwd()}".encode()]
    if debug:
        _, name = tempfile.mkstemp(suffix=".cu")
    prog = check(nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], []))
    check(nvrtc.nvrtcCompileProgram(prog, len(options), options))
    return prog


def includes_nothing(name, debug):
    if debug:
        _, name = tempfile.mkstemp(suffix=".cu")
    source = b"__global__ void k() {}"
    prog = check(nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], []))
    check(nvrtc.nvrtcCompileProgram(prog, 0, []))
    return prog


def always_temporary(source):
    _, name = tempfile.mkstemp(suffix=".cu")
    prog = check(nvrtc.nvrtcCreateProgram(source, name.encode(), 0, [], []))
    check(nvrtc.nvrtcCompileProgram(prog, 0, []))
    return prog


class CompiledLater:
    def __init__(self, source, name, debug):
        self.name = name
        if debug:
            _, self.name = tempfile.mkstemp(suffix=".cu")
        label = self.name.encode()
        self.prog = check(nvrtc.nvrtcCreateProgram(source, label, 0, [], []))  # FINDING:

    def compile(self, options):
        check(nvrtc.nvrtcCompileProgram(self.prog, len(options), options))
