import atexit
import ctypes
import functools

from cuda.bindings import nvjitlink, nvrtc

CACHE = {}


def check(result):
    status, *values = result
    if status != 0:
        raise RuntimeError(status)
    return values[0] if values else None


def cached(source):
    if source not in CACHE:
        CACHE[source] = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    return CACHE[source]


def destroyed_at_exit(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    atexit.register(lambda: nvrtc.nvrtcDestroyProgram(prog))


def closure_returned(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))

    def close():
        nvrtc.nvrtcDestroyProgram(prog)

    return close


def partial_returned(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    return functools.partial(nvrtc.nvrtcDestroyProgram, prog)


def returned_in_a_dict(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    return {"program": prog, "source": source}


def returned_as_a_number(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    return ctypes.c_void_p(int(prog))


class Linker:
    def __init__(self, options):
        self.handle = nvjitlink.create(len(options), options)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        nvjitlink.destroy(self.handle)


def context_manager(options):
    with Linker(options) as linker:
        nvjitlink.complete(linker.handle)


class Finalised:
    def __init__(self, source):
        self.prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
        check(nvrtc.nvrtcCompileProgram(self.prog, 0, []))

    def __del__(self):
        nvrtc.nvrtcDestroyProgram(self.prog)


def finaliser_runs(source):
    Finalised(source)


def destroyed_only_on_failure(options):
    linker = nvjitlink.create(len(options), options)  # FINDING: on this path
    try:
        nvjitlink.complete(linker)
    except nvjitlink.nvJitLinkError:
        nvjitlink.destroy(linker)
        raise


def failure_raises_system_exit(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    if nvrtc.nvrtcCompileProgram(prog, 0, [])[0] != 0:
        raise SystemExit("bad kernel")
    nvrtc.nvrtcDestroyProgram(prog)
