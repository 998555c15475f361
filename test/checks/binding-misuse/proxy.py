from cuda.bindings import nvrtc
from helpers import Checked

nvrtc = Checked(nvrtc)


def fetch(prog):
    nvrtc.nvrtcAddNameExpression(prog, "k")
    return bytearray(nvrtc.nvrtcGetPTXSize(prog))
