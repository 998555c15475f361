import threading

from cuda.bindings import driver, nvrtc

SCRATCH = bytearray(1 << 20)
LOCK = threading.Lock()


def folded_constant(prog):
    log = b" " * 1024
    nvrtc.nvrtcGetProgramLog(prog, log)  # FINDING: constant
    print(log.decode())


def encoded_spaces(prog):
    size = nvrtc.nvrtcGetProgramLogSize(prog)[1]
    log = (" " * size).encode()
    nvrtc.nvrtcGetProgramLog(prog, log)  # FINDING: one-byte
    return log


def one_longer(prog):
    size = nvrtc.nvrtcGetProgramLogSize(prog)[1]
    log = b" " * (size + 1)
    nvrtc.nvrtcGetProgramLog(prog, log)
    return log


def fresh_zeros(prog):
    log = bytes(nvrtc.nvrtcGetProgramLogSize(prog)[1])
    nvrtc.nvrtcGetProgramLog(prog, log)
    return log


def ptx_after_lto(prog):
    (status,) = nvrtc.nvrtcCompileProgram(prog, 1, [b"-dlto"])
    assert status == nvrtc.nvrtcResult.NVRTC_SUCCESS
    ptx = b" " * nvrtc.nvrtcGetPTXSize(prog)[1]
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: empty PTX
    return ptx


def ptx_after_success(prog):
    (status,) = nvrtc.nvrtcCompileProgram(prog, 0, [])
    assert status == nvrtc.nvrtcResult.NVRTC_SUCCESS
    ptx = b" " * nvrtc.nvrtcGetPTXSize(prog)[1]
    nvrtc.nvrtcGetPTX(prog, ptx)
    return ptx


def global_returned(prog):
    nvrtc.nvrtcGetPTX(prog, SCRATCH)  # FINDING:
    return SCRATCH


def global_under_lock(prog):
    with LOCK:
        nvrtc.nvrtcGetPTX(prog, SCRATCH)
        return bytes(SCRATCH)


def one_buffer_for_both_logs(ptx):
    log = bytearray(4096)
    option = driver.CUjit_option
    options = {
        option.CU_JIT_INFO_LOG_BUFFER: log,
        option.CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES: len(log),
        option.CU_JIT_ERROR_LOG_BUFFER: log,
        option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES: len(log),
    }
    return driver.cuModuleLoadDataEx(ptx, len(options), list(options), list(options.values()))  # FINDING: both


def reused_after_copy(prog):
    room = max(nvrtc.nvrtcGetPTXSize(prog)[1], nvrtc.nvrtcGetCUBINSize(prog)[1])
    scratch = bytearray(room)
    nvrtc.nvrtcGetPTX(prog, scratch)
    ptx = bytes(scratch)
    nvrtc.nvrtcGetCUBIN(prog, scratch)
    return ptx, bytes(scratch)


def saved_without_copy(prog):
    room = max(nvrtc.nvrtcGetPTXSize(prog)[1], nvrtc.nvrtcGetCUBINSize(prog)[1])
    scratch = bytearray(room)
    nvrtc.nvrtcGetPTX(prog, scratch)
    ptx = scratch
    nvrtc.nvrtcGetCUBIN(prog, scratch)  # FINDING: overwrites the PTX
    return ptx, scratch
