from cuda.bindings import driver

Option = driver.CUjit_option


def log_is_written_later(path):
    log = b" " * 8192
    keys = [Option.CU_JIT_ERROR_LOG_BUFFER, Option.CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES]
    values = [log, 8192]
    _, link = driver.cuLinkCreate(2, keys, values)  # FINDING: an immutable bytes object
    driver.cuLinkAddFile(link, path, driver.CUjitInputType.CU_JIT_INPUT_PTX, 0, [], [])
    print(log.decode())
    return link
    # CHECK-FIXES: log = bytearray(b" " * 8192)
    # CHECK-FIXES-NOT: bytes(log)
