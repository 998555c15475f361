import os

from cuda.bindings import driver, nvrtc
from hip import hip

SOURCE = "__global__ void k() {}"


def literals():
    return nvrtc.nvrtcCreateProgram(SOURCE, "k.cu", 0, [], [])  # FINDING: for 'src'
    # CHECK-FIXES: (SOURCE.encode(), b"k.cu", 0


def options(prog, arch):
    flags = ["-G", f"-arch={arch}"]  # CHECK-FIXES: [b"-G", f"-arch={arch}".encode()]
    flags.append("-DA=\u00e9")  # CHECK-FIXES: ("-DA=\u00e9".encode())
    return nvrtc.nvrtcCompileProgram(prog, len(flags), flags)  # FINDING: in 'options'


def shown_too(prog):
    flags = ["-lineinfo"]
    print(" ".join(flags))
    return nvrtc.nvrtcCompileProgram(prog, 1, flags)  # FINDING:
    # NO-FIX: may need the list's str


def lookup(module, name):
    return driver.cuModuleGetFunction(module, name)  # FINDING: for 'name'
    # NO-FIX: may be bytes at other times


def caller(module):
    return lookup(module, "k")


def mapped(prog):
    flags = list(map(str.encode, ["-lineinfo"]))
    return nvrtc.nvrtcCompileProgram(prog, 1, flags)


def comprehended(prog):
    flags = [flag.encode() for flag in ["-lineinfo"]]
    return nvrtc.nvrtcCompileProgram(prog, 1, flags)


def in_place(prog):
    flags = ["-lineinfo"]
    for index, flag in enumerate(flags):
        flags[index] = flag.encode()
    return nvrtc.nvrtcCompileProgram(prog, 1, flags)


def as_needed(module):
    name = "k"
    if hasattr(name, "encode"):
        name = name.encode()
    return driver.cuModuleGetFunction(module, name)


def bytes_path(folder):
    return driver.cuModuleLoad(os.path.join(folder, b"k.cubin"))


def converted_by_hip(module):
    return hip.hipModuleGetFunction(module, "k")


def namesake(wrapper, module):
    return wrapper.cuModuleGetFunction(module, "k")


def test_refusal(module):
    return driver.cuModuleGetFunction(module, "k")  # STRICT:
