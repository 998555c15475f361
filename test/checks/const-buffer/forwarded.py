from cuda.bindings import nvrtc


def call(function, *args, **keywords):
    status, *results = function(*args, **keywords)
    if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
        raise RuntimeError(status)
    return results[0] if results else None


def into_bytes(program):
    ptx = b" " * call(nvrtc.nvrtcGetPTXSize, program)
    call(nvrtc.nvrtcGetPTX, program, ptx)  # FINDING: immutable bytes
    # CHECK-FIXES: ptx = bytearray(call(nvrtc.nvrtcGetPTXSize, program))
    # CHECK-FIXES: return bytes(ptx)
    return ptx


def into_bytearray(program):
    cubin = bytearray(call(nvrtc.nvrtcGetCUBINSize, program))
    call(nvrtc.nvrtcGetCUBIN, program, cubin)  # SITE: safe
    return cubin


def on_another_thread(pool, program, ptx):
    return pool.submit(nvrtc.nvrtcGetPTX, program, ptx)  # SITE: unknown
