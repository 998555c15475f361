"""The rows of the driver and the runtime, which need a GPU."""

from __future__ import annotations

import ctypes
import tempfile
from pathlib import Path
from typing import Any

from suite.outcome import require

from . import recipes as make
from .api import Api
from .functions import holds

LOG_SIZE = 64
CANARY = b"\xaa"


def enter_context(api: Api) -> None:
    driver, context = api.library("the driver"), ctypes.c_void_p()
    require(
        driver.cuInit(0) == 0
        and driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
        and driver.cuCtxSetCurrent(context) == 0,
        "cannot create a context",
    )


class ErrorLog:
    """Options that offer the driver half of a canary-filled buffer."""

    def __init__(self, api: Api) -> None:
        self._buffer = ctypes.create_string_buffer(CANARY * 2 * LOG_SIZE, 2 * LOG_SIZE)
        self._values = (ctypes.c_size_t * 2)(ctypes.addressof(self._buffer), LOG_SIZE)
        names = ("CU_JIT_ERROR_LOG_BUFFER", "CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES")
        self.options: dict[str, Any] = {
            "JitKeys": [api.constant(name) for name in names],
            "JitValues": self._values,
        }

    def require_full(self) -> None:
        written = self._buffer.raw.rstrip(CANARY)
        require(len(written) == LOG_SIZE, f"{len(written)} bytes were written")
        require(written.endswith(b"\0"), "the log is not terminated")

    def require_size_was_cleared(self) -> None:
        require(self._values[1] == 0, f"the size slot holds {self._values[1]}")


@holds("cuModuleLoadData", "cuModuleLoadDataEx")
def modules(api: Api) -> None:
    enter_context(api)
    module = api.call("cuModuleLoadData", Image=make.source("ptx")).value
    found = api.call("cuModuleGetFunction", Handle=module, KernelName="combine")
    require(found.value, "no function was returned")

    log = ErrorLog(api)
    api.call("cuModuleLoadDataEx", Image=make.source("ptx"), **log.options)
    log.require_size_was_cleared()
    log = ErrorLog(api)
    bad = make.source("ptx", "error")
    reply = api.attempt("cuModuleLoadDataEx", Image=bad, **log.options)
    require(reply.status == api.constant("CUDA_ERROR_INVALID_PTX"), f"{reply}")
    log.require_full()


def _load_libraries(api: Api, prefix: str) -> None:
    enter_context(api)
    log, text = ErrorLog(api), make.source("ptx")
    reply = api.call(f"{prefix}LibraryLoadData", Image=text, **log.options)
    require(reply.value, "no library was returned")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "combine.ptx")
        path.write_text(text)
        name, log = f"{prefix}LibraryLoadFromFile", ErrorLog(api)
        reply = api.call(name, String=str(path), **log.options)
    require(reply.value, "no library was returned")


@holds("cuLibraryLoadData", "cuLibraryLoadFromFile")
def libraries(api: Api) -> None:
    _load_libraries(api, "cu")


@holds("cudaLibraryLoadData", "cudaLibraryLoadFromFile")
def libraries_of_the_runtime(api: Api) -> None:
    _load_libraries(api, "cuda")


@holds("cuLinkCreate", "cuLinkAddFile", "cuLinkComplete", "cuLinkDestroy")
def link_state(api: Api) -> None:
    enter_context(api)
    state = api.call("cuLinkCreate").value
    kind = api.constant("CU_JIT_INPUT_PTX")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "combine.ptx")
        path.write_text(make.source("ptx"))
        api.call("cuLinkAddFile", Handle=state, InputKind=kind, String=str(path))
    image, size = api.call("cuLinkComplete", Handle=state).results
    require(ctypes.string_at(image, size).startswith(b"\x7fELF"), "not a CUBIN")
    api.call("cuLinkDestroy", Handle=state)


@holds("cuLinkAddData")
def link_state_reads_ptx_past_its_size(api: Api) -> None:
    enter_context(api)
    text = make.source("ptx")
    given = {"InputKind": api.constant("CU_JIT_INPUT_PTX"), "ImageSize": len(text)}
    api.call(
        "cuLinkAddData", Handle=api.call("cuLinkCreate").value, Image=text, **given
    )
    log = ErrorLog(api)
    state = api.call("cuLinkCreate", **log.options).value
    reply = api.attempt("cuLinkAddData", Handle=state, Image=text + "not PTX", **given)
    require(reply.status == api.constant("CUDA_ERROR_INVALID_PTX"), f"{reply}")
    # The options of cuLinkCreate are still in use.
    log.require_full()
