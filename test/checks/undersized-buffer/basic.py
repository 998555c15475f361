from cuda.bindings import nvrtc, nvvm


def constant_size(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = bytearray(65536)
    # CHECK-FIXES: ptx = bytearray(size)
    nvrtc.nvrtcGetPTX(prog, ptx)  # FINDING: holds 65536 bytes
    return bytes(ptx[: size - 1])


def one_short(prog):
    out = bytearray(nvvm.get_compiled_result_size(prog) - 1)
    nvvm.get_compiled_result(prog, out)  # FINDING: is one byte short
    return bytes(out)


def clamped(prog):
    _, size = nvrtc.nvrtcGetCUBINSize(prog)
    cubin = bytearray(min(size, 1 << 20))
    nvrtc.nvrtcGetCUBIN(prog, cubin)  # FINDING: can write past its end
    return cubin


def at_least_the_size(prog):
    _, size = nvrtc.nvrtcGetCUBINSize(prog)
    cubin = bytearray(max(size, 4096))
    nvrtc.nvrtcGetCUBIN(prog, cubin)  # SITE: safe
    return cubin


def caller_supplies_the_buffer(prog, out):
    nvrtc.nvrtcGetPTX(prog, out)  # SITE: unknown
