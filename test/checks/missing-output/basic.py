from cuda.bindings import nvrtc, nvvm


def check(result):
    status, *values = result
    if status != 0:
        raise RuntimeError(status)
    return values[0] if values else None


def check_that_ignores_tuples(status):
    if isinstance(status, nvrtc.nvrtcResult) and status != 0:
        raise RuntimeError(status)


def status_overwritten(prog):
    (status,) = nvrtc.nvrtcCompileProgram(prog, 0, [])
    status, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = bytearray(size)
    (status,) = nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: status was not checked
    assert status == 0
    return ptx


def tuple_ignored(prog):
    check_that_ignores_tuples(nvrtc.nvrtcCompileProgram(prog, 0, []))
    ptx = bytearray(check(nvrtc.nvrtcGetPTXSize(prog)))
    check(nvrtc.nvrtcGetPTX(prog, ptx))  # FINDING: status was not checked
    return ptx


def error_swallowed(prog):
    try:
        nvvm.compile_program(prog, 0, [])
    except nvvm.nvvmError as error:
        print(error)
    ptx = bytearray(nvvm.get_compiled_result_size(prog))
    nvvm.get_compiled_result(prog, ptx)  # FINDING: after the compile failed
    return ptx


def cubin_of_virtual_target(prog, major, minor):
    flags = [f"--gpu-architecture=compute_{major}{minor}".encode()]
    check(nvrtc.nvrtcCompileProgram(prog, len(flags), flags))
    cubin = bytearray(check(nvrtc.nvrtcGetCUBINSize(prog)))
    check(nvrtc.nvrtcGetCUBIN(prog, cubin))  # FINDING: a virtual architecture
    return cubin


def cubin_of_real_target(prog, major, minor):
    flags = [f"--gpu-architecture=sm_{major}{minor}".encode()]
    check(nvrtc.nvrtcCompileProgram(prog, len(flags), flags))
    cubin = bytearray(check(nvrtc.nvrtcGetCUBINSize(prog)))
    check(nvrtc.nvrtcGetCUBIN(prog, cubin))
    return cubin


def cubin_if_there_is_one(prog):
    check(nvrtc.nvrtcCompileProgram(prog, 1, [b"-arch=compute_80"]))
    size = check(nvrtc.nvrtcGetCUBINSize(prog))
    if not size:
        return None
    cubin = bytearray(size)
    check(nvrtc.nvrtcGetCUBIN(prog, cubin))
    return cubin


def ptx_after_lto(prog):
    check(nvrtc.nvrtcCompileProgram(prog, 1, [b"--dlink-time-opt"]))
    ptx = bytearray(check(nvrtc.nvrtcGetPTXSize(prog)))
    check(nvrtc.nvrtcGetPTX(prog, ptx))  # FINDING: fetch the LTO IR instead
    return ptx
