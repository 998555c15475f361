from cuda.bindings import nvrtc, nvvm


def flag_of_nvcc(prog):
    options = [b"-O3", b"-arch=sm_80"]  # NOTE: the option is written here
    return nvrtc.nvrtcCompileProgram(prog, 2, options)  # FINDING: '-O3' is an option of nvcc


def flag_for_the_assembler(prog):
    return nvrtc.nvrtcCompileProgram(prog, 4, [b"-Xptxas", b"-O3", b"-arch", b"sm_90a"])


def flag_that_may_be_for_another_compiler(prog, backend):
    options = [b"-std=c++17"]
    if backend.is_hip():
        options.append(b"-O3")
    return nvrtc.nvrtcCompileProgram(prog, len(options), options)  # STRICT: of nvcc


def dotted_target(prog, major, minor):
    options = [f"-arch=sm_{major}.{minor}".encode()]
    return nvrtc.nvrtcCompileProgram(prog, 1, options)  # FINDING: names no target


def target_as_the_next_string(prog):
    return nvrtc.nvrtcCompileProgram(prog, 2, [b"-arch", b"native"])  # FINDING: names no target


def two_in_one(prog):
    return nvrtc.nvrtcCompileProgram(prog, 1, [b"--fmad=false -G"])  # FINDING: in one string


def missing_comma(prog):
    return nvrtc.nvrtcCompileProgram(prog, 1, [b"-lineinfo" b"-DN=1"])  # FINDING: run together


def spaces_that_are_accepted(prog):
    return nvrtc.nvrtcCompileProgram(prog, 2, [b"-arch=sm_80 ", b"-DN=1 -G"])


def dropped_target(prog):
    return nvrtc.nvrtcCompileProgram(prog, 1, [b"-arch=sm_70"])  # STRICT: has dropped


def two_dashes_that_libnvvm_accepts(prog):
    nvvm.compile_program(prog, 3, ["--device-c", "-Xllc", "--opt=1"])
