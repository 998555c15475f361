from cuda.bindings import nvrtc


def same_family(first, second):
    nvrtc.nvrtcCompileProgram(first, 3, [b"-arch", b"sm_100", b"-G"])
    nvrtc.nvrtcCompileProgram(second, 1, [b"-arch=sm_120"])  # FINDING: add -dopt=on or


def value_as_the_next_string(first, second):
    nvrtc.nvrtcCompileProgram(first, 3, [b"-arch=sm_120", b"-Ofc", b"max"])
    nvrtc.nvrtcCompileProgram(second, 1, [b"-arch=sm_120"])  # FINDING: use --Ofast-compile=mid


def overridden(first, second):
    nvrtc.nvrtcCompileProgram(first, 3, [b"-arch=sm_120", b"-Ofc=max", b"-Ofc=mid"])
    nvrtc.nvrtcCompileProgram(second, 1, [b"-arch=sm_120"])


def stops_at_ir(first, second):
    nvrtc.nvrtcCompileProgram(first, 3, [b"-arch=sm_120", b"-G", b"--optix-ir"])
    nvrtc.nvrtcCompileProgram(second, 1, [b"-arch=sm_120"])
