# SOURCE: ptx
# REQUIRES: gpu
# WAKE: error,long-log overflow
from cuda.bindings import driver
from helper import CompileError


def build(job):
    log = bytearray(1024)
    keys = [
        driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER,
        driver.CUjit_option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
    ]
    values = [log, 8192]
    status, module = driver.cuModuleLoadDataEx(job.source.encode(), 2, keys, values)
    if status != driver.CUresult.CUDA_SUCCESS:
        print(log.rstrip(b"\0").decode())
        raise CompileError
    return module
