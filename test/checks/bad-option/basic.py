from cuda.bindings import nvrtc, nvvm


def count_past_the_list(prog):
    options = [b"--fmad=false"]
    return nvrtc.nvrtcCompileProgram(prog, 2, options)  # FINDING: refuses the call
    # CHECK-FIXES: return nvrtc.nvrtcCompileProgram(prog, len(options), options)


def last_option_forgotten(prog):
    options = [b"--fmad=false", b"-lineinfo"]
    return nvrtc.nvrtcCompileProgram(prog, 1, options)  # STRICT: the count is smaller


def list_from_the_caller(prog, options):
    return nvrtc.nvrtcCompileProgram(prog, 2, options)


def list_extended(prog, extra):
    options = [b"--fmad=false", *extra]
    return nvrtc.nvrtcCompileProgram(prog, 1 + len(extra), options)


def string_for_a_list(prog):
    return nvrtc.nvrtcCompileProgram(prog, 1, b"-lineinfo")  # FINDING: wrap it in a list


def tuple_without_its_comma(prog):
    options = ("-arch=compute_80")
    nvvm.compile_program(prog, len(options), options)  # FINDING: wrap it in a list


def two_dashes(prog, flush):
    flags = ["-arch=compute_80"]
    if flush:
        flags.append("--ftz=1")  # NOTE: the option is written here
        # CHECK-FIXES: flags.append("-ftz=1")
    nvvm.compile_program(prog, len(flags), flags)  # FINDING: use one dash


def one_dash(prog):
    nvvm.compile_program(prog, 1, ["-ftz=1"])
