# SOURCE: ptx
# WAKE: unterminated overflow
import numpy as np
from cuda.bindings import nvjitlink


def build(job):
    ptx = np.fromfile(job.path, dtype=np.uint8)
    linker = nvjitlink.create(1, [job.arch])
    try:
        try:
            nvjitlink.add_data(linker, nvjitlink.InputType.PTX, ptx, len(ptx), job.name)
        except nvjitlink.nvJitLinkError:
            return job.finish_link(linker, added=False)
        return job.finish_link(linker, added=True)
    finally:
        nvjitlink.destroy(linker)
