# SOURCE: ptx
# WAKE: long-log overflow
from cuda.bindings import nvjitlink


def build(job):
    linker = nvjitlink.create(1, [job.arch])
    try:
        ptx = job.source.encode()
        try:
            nvjitlink.add_data(linker, nvjitlink.InputType.PTX, ptx, len(ptx), job.name)
            added = True
        except nvjitlink.nvJitLinkError:
            added = False
        size = nvjitlink.get_error_log_size(linker)
        log = bytearray(1024)
        nvjitlink.get_error_log(linker, log)
        print(log[:size].rstrip(b"\0").decode(), end="")
        return job.finish_link(linker, added)
    finally:
        nvjitlink.destroy(linker)
