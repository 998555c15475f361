"""What binding-misuse and wrong-image say that the libraries refuse."""

from __future__ import annotations

import ctypes
import importlib
import multiprocessing
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

from suite.outcome import Failure, Unsupported, require

from . import recipes as make
from .api import Api
from .driver import enter_context

SOURCE = b'extern "C" __global__ void k() {}'


def _require_refused(what: str, action: Callable[[], object]) -> None:
    try:
        action()
    except TypeError:
        return
    raise Failure(f"{what} raised no TypeError")


def check_bindings(_: Api) -> None:
    """Arguments are converted before a library is loaded, so none is needed."""
    try:
        nvrtc, driver, np = map(
            importlib.import_module,
            ("cuda.bindings.nvrtc", "cuda.bindings.driver", "numpy"),
        )
    except ModuleNotFoundError as error:
        raise Unsupported(f"{error.name} is not installed") from None
    prog = nvrtc.nvrtcProgram(0)
    status = nvrtc.nvrtcResult.NVRTC_SUCCESS
    array = np.empty(8, np.uint8)
    calls: list[tuple[Any, ...]] = [
        (nvrtc.nvrtcCreateProgram, "", b"k", 0, [], []),
        (nvrtc.nvrtcCreateProgram, SOURCE, "k", 0, [], []),
        (nvrtc.nvrtcCreateProgram, SOURCE, b"k", 1, [""], [b"h"]),
        (nvrtc.nvrtcCreateProgram, SOURCE, b"k", 1, [b""], ["h"]),
        (nvrtc.nvrtcCompileProgram, prog, 0, ["-G"]),
        (nvrtc.nvrtcAddNameExpression, prog, "k"),
        (driver.cuModuleLoad, "k.ptx"),
        (driver.cuModuleLoadData, ".version 8.0"),
        (driver.cuModuleGetFunction, 0, "k"),
        (nvrtc.nvrtcCompileProgram, (status, prog), 0, []),
        (driver.cuModuleGetFunction, (status, 0), b"k"),
        (nvrtc.nvrtcGetPTX, prog, ctypes.create_string_buffer(8)),
        (nvrtc.nvrtcGetPTX, prog, array),
        (nvrtc.nvrtcGetPTX, prog, array.ctypes.data),
    ]
    for function, *arguments in calls:
        what = f"{function.__name__}{tuple(arguments)}"
        _require_refused(what, partial(function, *arguments))
    require(len(bytearray((status, 200))) == 2, "a tuple gave a buffer its size")
    for given, held in (
        (b"ab", b"ab"),
        (bytearray(b"ab"), b"97\x0098\0"),
        ("ab", b"a\0\0\0b\0\0\0"),
    ):
        found = np.char.array(given).tobytes()
        require(found == held, f"np.char.array({given!r}) holds {found!r}")


def _links(api: Api, add: str, **given: Any) -> bool:
    """In a process of its own, since 12.0 crashes on what it cannot read."""
    linker = api.call("nvJitLinkCreate", Options=["-arch=sm_80"]).value
    kind = api.constant("NVJITLINK_INPUT_PTX")

    def attempt() -> None:
        sys.exit(api.attempt(add, Handle=linker, InputKind=kind, **given).status)

    child = multiprocessing.get_context("fork").Process(target=attempt)
    child.start()
    child.join()
    return child.exitcode == 0


def check_linker_inputs(api: Api) -> None:
    """Only the image is an image, and only a path is a path."""
    handle = make.compiled_text(api, SOURCE.decode(), "-arch=compute_80")
    ptx = api.fetch("nvrtcGetPTX", handle)
    for image, expected in ((ptx, True), (SOURCE + b"\0", False), (b"k.ptx\0", False)):
        linked = _links(api, "nvJitLinkAddData", Image=image, String="k")
        require(linked == expected, f"adding {image!r} gave {linked}")
    require(not _links(api, "nvJitLinkAddFile", String=ptx), "PTX served as a path")


def check_loader_inputs(api: Api) -> None:
    handle = make.compiled_text(api, SOURCE.decode(), "-arch=compute_80")
    ptx = api.fetch("nvrtcGetPTX", handle)
    enter_context(api)
    api.call("cuModuleLoadData", Image=ptx)
    decimal = b"".join(str(byte).encode().ljust(3, b"\0") for byte in ptx)
    for image in (SOURCE, b"k.ptx", decimal, ptx.decode().encode("utf-32-le")):
        reply = api.attempt("cuModuleLoadData", Image=image)
        require(reply.status != 0, f"{image[:20]!r} was loaded")
    require(api.attempt("cuModuleLoad", String=ptx).status != 0, "PTX served as a path")
