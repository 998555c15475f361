import ctypes

from cuda.bindings import nvrtc, nvvm

lib = ctypes.CDLL("libnvrtc.so")


def last_byte_dropped(prog):
    _, size = nvrtc.nvrtcGetLTOIRSize(prog)
    ir = bytearray(size)
    nvrtc.nvrtcGetLTOIR(prog, ir)
    return bytes(ir[: size - 1])  # FINDING: its last byte is data
    # CHECK-FIXES: return bytes(ir[: size])


def header_read(prog):
    cubin = bytearray(nvrtc.nvrtcGetCUBINSize(prog)[1])
    nvrtc.nvrtcGetCUBIN(prog, cubin)
    return cubin[:4] == b"\x7fELF"


def ctypes_value(prog):
    size = ctypes.c_size_t()
    lib.nvrtcGetCUBINSize(prog, ctypes.byref(size))
    cubin = ctypes.create_string_buffer(size.value)
    lib.nvrtcGetCUBIN(prog, cubin)
    return cubin.value  # FINDING: at its first zero byte
    # CHECK-FIXES: return cubin.raw


def ctypes_value_of_text(prog):
    size = ctypes.c_size_t()
    lib.nvrtcGetPTXSize(prog, ctypes.byref(size))
    ptx = ctypes.create_string_buffer(size.value)
    lib.nvrtcGetPTX(prog, ptx)
    return ptx.value


def nvvm_bitcode(prog):
    nvvm.compile_program(prog, 1, ["-gen-lto"])
    result = bytearray(nvvm.get_compiled_result_size(prog))
    nvvm.get_compiled_result(prog, result)
    return bytes(result[:-1])  # FINDING: its last byte is data


def nvvm_text(prog):
    nvvm.compile_program(prog, 0, [])
    result = bytearray(nvvm.get_compiled_result_size(prog))
    nvvm.get_compiled_result(prog, result)
    return bytes(result[:-1])
