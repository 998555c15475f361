import asyncio
from functools import partial

from cuda.bindings import nvrtc
from elsewhere import grown


@grown
def decorated():
    return bytearray(16)


def rebound():
    return bytearray(16)


rebound = grown(rebound)


def calls_decorated(prog):
    nvrtc.nvrtcGetPTX(prog, decorated())  # SITE: unknown


def calls_rebound(prog):
    nvrtc.nvrtcGetPTX(prog, rebound())  # SITE: unknown


class Base:
    def room(self, prog):
        return bytearray(16)

    def fetch(self, prog):
        nvrtc.nvrtcGetPTX(prog, self.room(prog))  # SITE: unknown


class Sized(Base):
    def room(self, prog):
        return bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])


def exact_class(prog):
    nvrtc.nvrtcGetPTX(prog, Base().room(prog))  # FINDING: holds 16 bytes


class Checked:
    def fetch(self, prog):
        size = self.nvrtcGetPTXSize(prog)
        self.nvrtcGetPTX(prog, bytearray(size))


def gives_nothing(prog, buffer):
    nvrtc.nvrtcGetPTX(prog, buffer.clear())  # SITE: unknown


def bound_api(prog):
    fetch = partial(nvrtc.nvrtcGetPTX, prog)
    fetch(bytearray(16))  # FINDING: holds 16 bytes


def allocate(prog, size=1):
    return bytearray(size)


def bound_helper(prog):
    make = partial(allocate, prog, size=16)
    _, size = nvrtc.nvrtcGetPTXSize(prog)
    nvrtc.nvrtcGetPTX(prog, make(size=size))  # SITE: safe
    nvrtc.nvrtcGetPTX(prog, make())  # FINDING: holds 16 bytes


async def in_thread(prog):
    await asyncio.to_thread(nvrtc.nvrtcGetPTX, prog, bytearray(16))  # FINDING: holds 16 bytes
