"""Size queries and their getters, measured in canary-filled buffers."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from dataclasses import dataclass

from suite.outcome import Unsupported, require

from . import recipes as make
from .api import Api, Row
from .recipes import ARCH, VIRTUAL_ARCH

SLACK = 64
LTO_IR_MAGIC = b"\xed\x43\x4e\x7f"

Recipe = Callable[[Api], int | None]


@dataclass(frozen=True)
class States:
    full: Recipe
    #: None if the output is never empty.
    empty: Recipe | None


def _relocatable_link(api: Api) -> int:
    if api.version < (13, 4):
        raise Unsupported("nvJitLink returns LTO IR from 13.4")
    return make.linked_lto_ir(api, "-r")


def _plain(api: Api) -> int:
    return make.nvrtc(api, "clean", VIRTUAL_ARCH)


def _nvrtc_with(*options: str) -> Recipe:
    return lambda api: make.nvrtc(api, "clean", *options)


STATES = {
    "nvrtcGetProgramLog": States(lambda api: make.nvrtc(api, "warning"), _plain),
    "nvrtcGetPTX": States(_plain, _nvrtc_with(ARCH, "-dlto")),
    "nvrtcGetCUBIN": States(_nvrtc_with(ARCH), _plain),
    "nvrtcGetLTOIR": States(_nvrtc_with(ARCH, "-dlto"), _plain),
    "nvrtcGetNVVM": States(_nvrtc_with(ARCH, "-dlto"), _plain),
    "nvrtcGetOptiXIR": States(_nvrtc_with("--optix-ir"), _plain),
    "nvrtcGetTileIR": States(make.tile_program, _plain),
    "nvrtcGetSupportedArchs": States(lambda api: None, None),
    "nvvmGetProgramLog": States(
        lambda api: make.nvvm(api, "error"), lambda api: make.nvvm(api, "clean")
    ),
    "nvvmGetCompiledResult": States(
        lambda api: make.nvvm(api, "clean"), lambda api: make.nvvm(api, "error")
    ),
    "nvJitLinkGetErrorLog": States(
        lambda api: make.linked_ptx(api, "error"),
        lambda api: make.linked_ptx(api, "clean"),
    ),
    "nvJitLinkGetInfoLog": States(
        lambda api: make.linked_ptx(api, "clean", "-verbose"),
        lambda api: make.linked_ptx(api, "clean"),
    ),
    "nvJitLinkGetLinkedPtx": States(
        lambda api: make.linked_lto_ir(api, "-ptx"), make.new_linker
    ),
    "nvJitLinkGetLinkedCubin": States(
        lambda api: make.linked_ptx(api, "clean"), make.new_linker
    ),
    "nvJitLinkGetLinkedLTOIR": States(_relocatable_link, make.new_linker),
    "nvPTXCompilerGetErrorLog": States(
        lambda api: make.assembled(api, "error"),
        lambda api: make.assembled(api, "clean"),
    ),
    "nvPTXCompilerGetInfoLog": States(
        lambda api: make.assembled(api, "clean", "--verbose"),
        lambda api: make.assembled(api, "clean"),
    ),
    "nvPTXCompilerGetCompiledProgram": States(
        lambda api: make.assembled(api, "clean"),
        lambda api: make.assembled(api, "error"),
    ),
    "nvFatbinGet": States(make.fatbin_with_cubin, make.new_fatbin),
}

LOOKS_LIKE: dict[str, Callable[[bytes], bool]] = {
    "Log": lambda data: data.isascii() and b"\0" not in data[:-1],
    "Ptx": lambda data: b".version" in data and b"\0" not in data[:-1],
    "PtxOrBinary": lambda data: b".version" in data,
    "Cubin": lambda data: data.startswith(b"\x7fELF") and b"\0" in data[:-1],
    "LtoIr": lambda data: data.startswith(LTO_IR_MAGIC) and b"\0" in data[:-1],
    "OtherBinary": lambda data: b"\0" in data[:-1],
    "Integers": lambda data: 80 in memoryview(data).cast("i"),
}


def _written(api: Api, getter: str, given: dict[str, int], size: int) -> bytes:
    """Two fills, since the last byte written may equal either one."""
    longest = b""
    for canary in (b"\xaa", b"\x55"):
        buffer = ctypes.create_string_buffer(canary * (size + SLACK), size + SLACK)
        api.call(getter, Destination=buffer, **given)
        longest = max(longest, buffer.raw.rstrip(canary), key=len)
    return longest


def check_output(api: Api, output: Row) -> None:
    query, getter = output["query"], output["getter"]
    api.symbol(getter)
    states = STATES[getter]
    # The catalog describes nvJitLink from 12.1; 12.0 writes one byte fewer.
    shortfall = int(
        api.version == (12, 0) and getter.startswith("nvJitLink") and "Log" in getter
    )

    handle = states.full(api)
    given = {} if handle is None else {"Handle": handle}
    size = api.call(query, **given).value * output["element_size"]
    data = _written(api, getter, given, size)
    require(size > 1, f"the size is {size}")
    require(len(data) == size - shortfall, f"size {size}, {len(data)} bytes written")
    require(LOOKS_LIKE[output["holds"]](data), f"not {output['holds']}: {data[:64]!r}")
    if not shortfall:
        is_text = data.find(b"\0") == size - 1
        require(is_text == output["terminated"], f"ends in {data[-8:]!r}")

    if states.empty is None:
        require(output["empty_size"] is None, "the catalog has a size for no output")
        return
    handle = states.empty(api)
    given = {} if handle is None else {"Handle": handle}
    reply = api.attempt(query, **given)
    empty_size = reply.value if reply.status == 0 else None
    require(empty_size == output["empty_size"], f"the empty size is {empty_size}")
    count = 0 if empty_size is None else len(_written(api, getter, given, empty_size))
    require(count == output["empty_write"] - shortfall, f"{count} written when empty")
