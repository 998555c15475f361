from dataclasses import dataclass, field

from cuda.bindings import nvrtc


@dataclass
class Output:
    data: bytes = field(init=False)
    size: int = 0

    def __post_init__(self):
        self.data = bytes(self.size)


def fetch(prog):
    output = Output(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, output.data)  # FINDING:
    return output
