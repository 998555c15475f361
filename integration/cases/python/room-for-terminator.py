# SOURCE: ptx
# HARMLESS: CPython keeps a NUL behind every bytearray, where the byte lands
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
        size = nvjitlink.get_info_log_size(linker)
        log = bytearray(size)
        nvjitlink.get_info_log(linker, log)
        print(log.rstrip(b"\0").decode(), end="")
        return job.finish_link(linker, added)
    finally:
        nvjitlink.destroy(linker)
