import ctypes
import hashlib
import importlib
from ctypes import byref, c_char_p, c_size_t

import cuda.bindings.nvrtc as rtc
from cuda.bindings import driver, nvvm
from cuda.bindings.nvrtc import nvrtcGetPTX as get_ptx
from somewhere import checkCudaErrors

lib = ctypes.CDLL("libnvrtc.so")


def aliased_function(prog):
    _, size = rtc.nvrtcGetPTXSize(prog)
    ptx = bytes(size)
    get_ptx(prog, ptx)  # FINDING: immutable bytes
    return ptx.decode()


def imported_checker(prog):
    ptx = b" " * checkCudaErrors(rtc.nvrtcGetPTXSize(prog))
    checkCudaErrors(rtc.nvrtcGetPTX(prog, ptx))  # FINDING:
    return hashlib.sha1(ptx).hexdigest(), {ptx: 1}


def lazy_import(prog):
    nvrtc = importlib.import_module("cuda.bindings.nvrtc")
    size = nvrtc.nvrtcGetCUBINSize(prog)[1]
    cubin = b"".ljust(size)
    nvrtc.nvrtcGetCUBIN(prog, cubin)  # FINDING:
    return cubin


def joined(prog):
    size = rtc.nvrtcGetPTXSize(prog)[1]
    ptx = b"".join([b" "] * size)
    rtc.nvrtcGetPTX(prog, ptx)  # FINDING:
    return ptx


def joined_generator(prog):
    size = rtc.nvrtcGetPTXSize(prog)[1]
    ptx = b"".join(b" " for _ in range(size))
    rtc.nvrtcGetPTX(prog, ptx)  # FINDING:
    return ptx


def listed(prog):
    size = rtc.nvrtcGetPTXSize(prog)[1]
    ptx = bytes([32] * size)
    rtc.nvrtcGetPTX(prog, ptx)  # FINDING:
    return ptx


def frozen_bytearray(prog):
    size = rtc.nvrtcGetPTXSize(prog)[1]
    ptx = bytes(bytearray(size))
    rtc.nvrtcGetPTX(prog, ptx)  # FINDING:
    return ptx


def walrus(prog):
    size = rtc.nvrtcGetPTXSize(prog)[1]
    rtc.nvrtcGetPTX(prog, ptx := b" " * size)  # FINDING:
    return ptx


def keywords(prog):
    size = rtc.nvrtcGetPTXSize(prog=prog)[1]
    ptx = bytes(" " * size, "utf-8")
    rtc.nvrtcGetPTX(ptx=ptx, prog=prog)  # FINDING:
    return ptx


def through_char_pointer(prog):
    size = c_size_t()
    lib.nvrtcGetPTXSize(prog, byref(size))
    ptx = c_char_p(b" " * size.value)
    lib.nvrtcGetPTX(prog, ptx)  # FINDING:
    return ptx.value


def read_only_view(prog):
    out = bytes(nvvm.get_compiled_result_size(prog))
    nvvm.get_compiled_result(prog, memoryview(out))  # FINDING: cannot fill
    return out


def driver_log(ptx):
    log = b" " * 8192
    keys = [
        driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER,
        driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
    ]
    status, module = driver.cuModuleLoadDataEx(ptx, 2, keys, [log, len(log)])  # FINDING:
    if status:
        print(log.decode())
    return module


def blank(size):
    return b" " * size


def from_helper(prog):
    ptx = blank(rtc.nvrtcGetPTXSize(prog)[1])
    rtc.nvrtcGetPTX(prog, ptx)  # FINDING:
    return ptx


def either_output(prog, sass):
    query = rtc.nvrtcGetCUBINSize if sass else rtc.nvrtcGetPTXSize
    getter = rtc.nvrtcGetCUBIN if sass else rtc.nvrtcGetPTX
    code = b" " * query(prog)[1]
    getter(prog, code)  # FINDING:
    return code


def in_branches(prog, sass):
    size = rtc.nvrtcGetCUBINSize(prog)[1] if sass else rtc.nvrtcGetPTXSize(prog)[1]
    code = b" " * size
    if sass:
        rtc.nvrtcGetCUBIN(prog, code)  # FINDING:
    else:
        rtc.nvrtcGetPTX(prog, code)  # FINDING:
    return code


def in_try(prog):
    ptx = b" " * rtc.nvrtcGetPTXSize(prog)[1]
    try:
        checkCudaErrors(rtc.nvrtcGetPTX(prog, ptx))  # FINDING:
    finally:
        rtc.nvrtcDestroyProgram(prog)
    return ptx


class Kernel:
    def load(self):
        _, size = rtc.nvrtcGetPTXSize(self.prog)
        self.ptx = b" " * size
        rtc.nvrtcGetPTX(self.prog, self.ptx)  # FINDING:


def writable(prog):
    ptx = bytearray(b" ") * rtc.nvrtcGetPTXSize(prog)[1]
    rtc.nvrtcGetPTX(prog, ptx)  # SITE: safe
    return ptx
