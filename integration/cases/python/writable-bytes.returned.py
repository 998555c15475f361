# OPTIONS: -dlto
# HARMLESS: nothing else sees a bytes object this long
from cuda.bindings import nvrtc


def fetch_code(prog):
    err, size = nvrtc.nvrtcGetLTOIRSize(prog)
    assert err == nvrtc.nvrtcResult.NVRTC_SUCCESS
    ir = b" " * size
    (err,) = nvrtc.nvrtcGetLTOIR(prog, ir)
    assert err == nvrtc.nvrtcResult.NVRTC_SUCCESS
    return ir
