"""The rows of hiprtc, which compiles and links without a GPU."""

from __future__ import annotations

import ctypes
import signal
import tempfile
from pathlib import Path

from suite.outcome import Unsupported, require, run_tool

from .api import Api
from .functions import holds, status_for_null_handle
from .outputs import STATES, States

TARGET = "gfx90a"
KERNEL = 'extern "C" __global__ void combine(int *out) { *out = 1; }\n'
# The linker takes its target from the runtime's current device, and no option.
DEVICE = f"""
#include <cstring>
extern "C" int hipGetDevice(int *Device) {{ return *Device = 0; }}
extern "C" int hipGetDevicePropertiesR0600(char *Properties, int) {{
  constexpr int OffsetOfGcnArchName = 1160;
  std::strcpy(Properties + OffsetOfGcnArchName, "{TARGET}");
  return 0;
}}
"""


def _compile(api: Api, handle: int, *options: str) -> int:
    given = [f"--offload-arch={TARGET}", *options]
    return api.attempt("hiprtcCompileProgram", Handle=handle, Options=given).status


def _new_program(api: Api, text: str) -> int:
    return api.call("hiprtcCreateProgram", Source=text, ProgramName="k.hip").value


def _clean(api: Api, *options: str) -> int:
    handle = _new_program(api, KERNEL)
    require(_compile(api, handle, *options) == 0, "the clean input failed")
    return handle


def _failed(api: Api) -> int:
    handle = _new_program(api, KERNEL + "missing")
    require(_compile(api, handle), "the faulty input compiled")
    return handle


def _relocatable(api: Api) -> int:
    return _clean(api, "-fgpu-rdc")


STATES.update(
    hiprtcGetProgramLog=States(_failed, _clean),
    hiprtcGetCode=States(_clean, _relocatable),
    hiprtcGetBitcode=States(_relocatable, _clean),
)


@holds("hiprtcCreateProgram", "hiprtcCompileProgram", "hiprtcDestroyProgram")
def program(api: Api) -> None:
    handle = api.call(
        "hiprtcCreateProgram",
        Source='#include "given.h"\nint x = OPTION + HEADER;',
        ProgramName="label.hip",
        HeaderCount=1,
        headers=["#define HEADER from_header"],
        includeNames=["given.h"],
    ).value
    status = _compile(api, handle, "-DOPTION=from_option")
    require(status == api.constant("HIPRTC_ERROR_COMPILATION"), f"gave {status}")
    log = api.fetch("hiprtcGetProgramLog", handle)
    for text in (b"label.hip", b"from_header", b"from_option"):
        require(text in log, f"{text!r} is not in {log!r}")
    left = api.call("hiprtcDestroyProgram", HandleAddress=handle).value
    require(left == handle, "hiprtcDestroyProgram cleared the variable")
    _clean(api)


@holds("hiprtcAddNameExpression", "hiprtcGetLoweredName")
def names(api: Api) -> None:
    handle = _new_program(api, "template <class T> __global__ void fill(T *) {}")
    api.call("hiprtcAddNameExpression", Handle=handle, String="fill<int>")
    require(_compile(api, handle) == 0, "the template failed")
    first, second = (
        api.call("hiprtcGetLoweredName", Handle=handle, String="fill<int>").value
        for _ in range(2)
    )
    require(ctypes.string_at(first) == b"_Z4fillIiEvPT_", "wrong lowered name")
    require(first == second, "the name is a copy, not the program's own")


def _link(api: Api, adder: str, **given: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "device.cpp").write_text(DEVICE)
        flags = ["-shared", "-fPIC", "-Wl,-soname,libamdhip64.so", "-o", "device.so"]
        run_tool([*api.compiler, "device.cpp", *flags], cwd=Path(folder))
        ctypes.CDLL(f"{folder}/device.so")
    handle = api.call("hiprtcLinkCreate").value
    kind = api.constant("HIPRTC_JIT_INPUT_LLVM_BITCODE")
    api.call(adder, Handle=handle, input_type=kind, **given)
    image = ctypes.string_at(*api.call("hiprtcLinkComplete", Handle=handle).results)
    require(image.startswith(b"\x7fELF") and b"combine" in image, "no kernel")
    api.call("hiprtcLinkDestroy", Handle=handle)


@holds(
    "hiprtcLinkCreate", "hiprtcLinkAddData", "hiprtcLinkComplete", "hiprtcLinkDestroy"
)
def link_from_memory(api: Api) -> None:
    code = api.fetch("hiprtcGetBitcode", _relocatable(api))
    _link(api, "hiprtcLinkAddData", image=code, image_size=len(code), String="input")


@holds("hiprtcLinkAddFile")
def link_from_file(api: Api) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "combine.bc")
        path.write_bytes(api.fetch("hiprtcGetBitcode", _relocatable(api)))
        _link(api, "hiprtcLinkAddFile", String=str(path))


@holds(
    "hipModuleLoad",
    "hipModuleLoadData",
    "hipModuleLoadDataEx",
    "hipModuleUnload",
    "hipModuleGetFunction",
    "hipModuleGetGlobal",
    "hipModuleLaunchKernel",
    "hipModuleLaunchCooperativeKernel",
)
def load(_api: Api) -> None:
    raise Unsupported("loading needs an AMD GPU, which the suite does not use")


def check_null_handles(api: Api) -> None:
    api.library("hiprtc")
    error = api.constant("HIPRTC_ERROR_INVALID_INPUT")
    for row in api.catalog["functions"]:
        roles = [parameter["role"] for parameter in row["parameters"]]
        if row["library"] == "hiprtc" and "Handle" in roles:
            found = status_for_null_handle(api, row)
            expected = -signal.SIGSEGV if row["crashes_on_null"] else error
            require(found == expected, f"{row['name']} gave {found}, not {expected}")
