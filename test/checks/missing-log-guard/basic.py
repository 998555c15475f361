from cuda.bindings import nvrtc, nvvm


def printed_every_time(prog):
    _, size = nvrtc.nvrtcGetProgramLogSize(prog)
    log = bytearray(size)
    nvrtc.nvrtcGetProgramLog(prog, log)  # FINDING: an empty log has size 1
    print("compiler says:", log.decode())
    # CHECK-FIXES: if size > 1:
    # CHECK-FIXES-NEXT: log = bytearray(size)


def terminator_is_true(prog):
    log = bytearray(nvvm.get_program_log_size(prog))
    nvvm.get_program_log(prog, log)  # FINDING: an empty log has size 1
    if log.decode():
        print(log.decode())


def tested_without_the_terminator(prog):
    log = bytearray(nvvm.get_program_log_size(prog))
    nvvm.get_program_log(prog, log)
    if text := log[:-1].decode():
        print(text)


def guarded(prog):
    _, size = nvrtc.nvrtcGetProgramLogSize(prog)
    if size > 1:
        log = bytearray(size)
        nvrtc.nvrtcGetProgramLog(prog, log)
        print(log[:-1].decode())
