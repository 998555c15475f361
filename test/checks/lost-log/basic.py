from cuda.bindings import driver, nvrtc, nvvm


def check(result):
    status, *values = result
    if status != 0:
        raise RuntimeError(status)
    return values[0] if values else None


def only_the_status(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    try:
        check(nvrtc.nvrtcCompileProgram(prog, 0, []))  # FINDING: its log is never read
    finally:
        nvrtc.nvrtcDestroyProgram(prog)  # NOTE: the program is destroyed here


def binding_raises(ir):
    prog = nvvm.create_program()
    try:
        nvvm.add_module_to_program(prog, ir, len(ir), "module")
        nvvm.compile_program(prog, 0, [])  # FINDING: its log is never read
    finally:
        nvvm.destroy_program(prog)


def log_in_the_handler(ir):
    prog = nvvm.create_program()
    try:
        nvvm.add_module_to_program(prog, ir, len(ir), "module")
        nvvm.compile_program(prog, 0, [])
    except nvvm.nvvmError as error:
        log = bytearray(nvvm.get_program_log_size(prog))
        nvvm.get_program_log(prog, log)
        raise RuntimeError(log[:-1].decode()) from error
    finally:
        nvvm.destroy_program(prog)


def caller_holds_the_program(prog):
    check(nvrtc.nvrtcCompileProgram(prog, 0, []))


def load_without_log(ptx):
    return check(driver.cuModuleLoadData(ptx))  # STRICT: its reason is lost
