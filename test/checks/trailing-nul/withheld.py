import hashlib
import pathlib

from cuda.bindings import nvrtc


def checksummed(prog):
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    ptx = bytearray(size)
    nvrtc.nvrtcGetPTX(prog, ptx)
    pathlib.Path("k.ptx").write_bytes(ptx)  # FINDING:
    # NO-FIX:
    return hashlib.sha256(ptx).hexdigest()
