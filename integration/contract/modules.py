"""The rows that find, launch and unload kernels, which need a GPU."""

from __future__ import annotations

import ctypes
import tempfile
from pathlib import Path
from typing import Any

from suite.outcome import require

from .api import Api
from .driver import enter_context
from .functions import holds

#: The kernel stores its arguments and the shape of its launch in `seen`.
PTX = """
.version 7.0
.target sm_75
.address_size 64
.visible .global .align 4 .u32 seen[9];
.visible .entry report(.param .u32 narrow, .param .u64 wide) {
  .reg .u32 %r<9>;
  .reg .u64 %w;
  ld.param.u32 %r0, [narrow];
  ld.param.u64 %w, [wide];
  cvt.u32.u64 %r1, %w;
  mov.u32 %r2, %nctaid.x;
  mov.u32 %r3, %nctaid.y;
  mov.u32 %r4, %nctaid.z;
  mov.u32 %r5, %ntid.x;
  mov.u32 %r6, %ntid.y;
  mov.u32 %r7, %ntid.z;
  mov.u32 %r8, %dynamic_smem_size;
STORES
  ret;
}
""".replace(
    "STORES", "\n".join(f"  st.global.u32 [seen+{4 * n}], %r{n};" for n in range(9))
)
SHAPE = {
    "gridDimX": 2,
    "gridDimY": 3,
    "gridDimZ": 1,
    "blockDimX": 4,
    "blockDimY": 5,
    "blockDimZ": 6,
    "sharedMemBytes": 256,
}
MAX_DYNAMIC_SHARED_SIZE_BYTES = 8
BUFFER_POINTER, BUFFER_SIZE = 1, 2
DEFAULT_SHARED_LIMIT = 48 * 1024


class Arguments(ctypes.Structure):
    _fields_ = (("narrow", ctypes.c_uint32), ("wide", ctypes.c_uint64))


class Config(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_uint) for name in SHAPE),
        ("hStream", ctypes.c_void_p),
        ("attrs", ctypes.c_void_p),
        ("numAttrs", ctypes.c_uint),
    )


ARGUMENTS = Arguments(11, 12)
SIZE = ctypes.c_size_t(ctypes.sizeof(ARGUMENTS))
START = ctypes.addressof(ARGUMENTS)
ADDRESSES = (ctypes.c_size_t * 2)(START, START + Arguments.wide.offset)
EXTRA = (ctypes.c_size_t * 5)(
    BUFFER_POINTER, START, BUFFER_SIZE, ctypes.addressof(SIZE), 0
)


def _load(api: Api, loader: str = "cuModuleLoadData") -> int:
    enter_context(api)
    return api.call(loader, Image=PTX).value


def _function(api: Api, module: int) -> int:
    return api.call("cuModuleGetFunction", Handle=module, KernelName="report").value


def _launch(api: Api, kernel: int, **changes: Any) -> int:
    given = SHAPE | {"Kernel": kernel, "KernelParams": ADDRESSES} | changes
    return api.attempt("cuLaunchKernel", **given).status


def _require_seen(api: Api, owner: int, finder: str = "cuModuleGetGlobal") -> None:
    address, size = api.call(finder, Handle=owner, KernelName="seen").results
    seen = (ctypes.c_uint32 * 9)()
    require(size == ctypes.sizeof(seen), f"the variable has {size} bytes")
    driver = api.library("the driver")
    require(
        driver.cuCtxSynchronize() == 0
        and driver.cuMemcpyDtoH_v2(
            seen, ctypes.c_size_t(address), ctypes.c_size_t(size)
        )
        == 0,
        "the kernel failed",
    )
    expected = [ARGUMENTS.narrow, ARGUMENTS.wide, *SHAPE.values()]
    require(list(seen) == expected, f"the kernel saw {list(seen)}, not {expected}")


@holds("cuModuleGetFunction", "cuModuleGetGlobal", "cuLaunchKernel")
def launches(api: Api) -> None:
    for form in ({}, {"KernelParams": None, "Extra": EXTRA}):
        module = _load(api)
        require(_launch(api, _function(api, module), **form) == 0, f"{form} fails")
        _require_seen(api, module)
    reply = api.attempt("cuModuleGetFunction", Handle=module, KernelName="other")
    require(reply.status == api.constant("CUDA_ERROR_NOT_FOUND"), f"{reply}")


@holds("cuLaunchCooperativeKernel", "cuLaunchKernelEx")
def other_launches(api: Api) -> None:
    config = {"LaunchConfig": ctypes.pointer(Config(*SHAPE.values()))}
    forms: list[tuple[str, dict[str, Any]]] = [
        ("cuLaunchCooperativeKernel", {**SHAPE, "KernelParams": ADDRESSES}),
        ("cuLaunchKernelEx", {**config, "KernelParams": ADDRESSES}),
        ("cuLaunchKernelEx", {**config, "Extra": EXTRA}),
    ]
    for name, given in forms:
        module = _load(api)
        api.call(name, Kernel=_function(api, module), **given)
        _require_seen(api, module)


@holds("cuModuleUnload")
def kernels_end_with_their_module(api: Api) -> None:
    module = _load(api)
    kernel = _function(api, module)
    api.call("cuModuleUnload", Handle=module)
    require(_launch(api, kernel) != 0, "a kernel outlived its module")
    again = api.attempt("cuModuleUnload", Handle=module)
    require(again.status != 0, "a module was unloaded twice")


def check_contexts(api: Api) -> None:
    """A module's function runs in one context, and a library's kernel in any."""
    function = _function(api, _load(api))
    library = _load(api, "cuLibraryLoadData")
    kernel = api.call("cuLibraryGetKernel", Handle=library, KernelName="report").value
    driver, other = api.library("the driver"), ctypes.c_void_p()
    require(driver.cuCtxCreate_v2(ctypes.byref(other), 0, 0) == 0, "no second context")
    try:
        require(_launch(api, kernel) == 0, "a library's kernel is tied to a context")
        require(_launch(api, function) != 0, "a function ran in another context")
    finally:
        driver.cuCtxDestroy_v2(other)


@holds("cuModuleLoad")
def module_from_file(api: Api) -> None:
    enter_context(api)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "report.ptx")
        path.write_text(PTX)
        module = api.call("cuModuleLoad", String=str(path)).value
    require(_function(api, module), "no function was returned")


def fat_binary(api: Api) -> bytes:
    handle = api.call("nvFatbinCreate", Options=["-compress=false"]).value
    given = {"code": PTX, "size": len(PTX) + 1, "arch": "75", "identifier": "report"}
    api.call("nvFatbinAddPTX", Handle=handle, options_cmd_line="", **given)
    return api.fetch("nvFatbinGet", handle)


@holds("cuModuleLoadFatBinary")
def module_from_fat_binary(api: Api) -> None:
    enter_context(api)
    module = api.call("cuModuleLoadFatBinary", fatCubin=fat_binary(api)).value
    require(_function(api, module), "no function was returned")


@holds(
    "cuLibraryGetKernel",
    "cuLibraryGetGlobal",
    "cuLibraryGetModule",
    "cuKernelGetFunction",
    "cuLibraryUnload",
)
def kernels_of_a_library(api: Api) -> None:
    library = _load(api, "cuLibraryLoadData")
    kernel = api.call("cuLibraryGetKernel", Handle=library, KernelName="report").value
    function = api.call("cuKernelGetFunction", Kernel=kernel).value
    require(_launch(api, function) == 0, "the kernel's function does not launch")
    _require_seen(api, library, "cuLibraryGetGlobal")
    # The library's module holds the same code and variables.
    _require_seen(api, api.call("cuLibraryGetModule", Handle=library).value)
    api.call("cuLibraryUnload", Handle=library)


@holds("cudaLibraryGetKernel", "cudaLibraryUnload")
def kernels_of_the_runtime(api: Api) -> None:
    library = _load(api, "cudaLibraryLoadData")
    reply = api.call("cudaLibraryGetKernel", Handle=library, KernelName="report")
    require(reply.value, "no kernel was returned")
    reply = api.attempt("cudaLibraryGetKernel", Handle=library, KernelName="other")
    require(reply.status != 0, "a kernel that is not there was found")
    api.call("cudaLibraryUnload", Handle=library)


def _raise_limit(api: Api, kernel: int, setter: str, size_name: str) -> None:
    size = DEFAULT_SHARED_LIMIT + 1024
    require(_launch(api, kernel, sharedMemBytes=size) != 0, "there is no limit")
    given = {"attrib": MAX_DYNAMIC_SHARED_SIZE_BYTES, size_name: size}
    api.call(setter, Kernel=kernel, **given)
    require(_launch(api, kernel, sharedMemBytes=size) == 0, "the limit stayed")


@holds("cuFuncSetAttribute")
def attribute_of_a_function(api: Api) -> None:
    _raise_limit(api, _function(api, _load(api)), "cuFuncSetAttribute", "value")


@holds("cuKernelSetAttribute")
def attribute_of_a_kernel(api: Api) -> None:
    library = _load(api, "cuLibraryLoadData")
    kernel = api.call("cuLibraryGetKernel", Handle=library, KernelName="report").value
    _raise_limit(api, kernel, "cuKernelSetAttribute", "val")
