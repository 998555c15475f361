"""Brings a handle of each library into a known state."""

from __future__ import annotations

from suite.inputs import inputs_for
from suite.outcome import Unsupported, require

from .api import Api

ARCH = "-arch=sm_80"
VIRTUAL_ARCH = "-arch=compute_80"


def source(kind: str, name: str = "clean") -> str:
    return inputs_for(kind)[name].source


def _expect(status: int, name: str) -> None:
    require((status != 0) == (name == "error"), f"the {name} input gave {status}")


def new_program(api: Api, text: str, name: str | None = "kernel.cu") -> int:
    return api.call("nvrtcCreateProgram", Source=text, ProgramName=name).value


def compiled_text(api: Api, text: str, *options: str) -> int:
    handle = new_program(api, text)
    api.call("nvrtcCompileProgram", Handle=handle, Options=list(options))
    return handle


def nvrtc(api: Api, name: str, *options: str) -> int:
    handle = new_program(api, source("cuda", name))
    reply = api.attempt("nvrtcCompileProgram", Handle=handle, Options=list(options))
    _expect(reply.status, name)
    return handle


def cubin(api: Api) -> bytes:
    return api.fetch("nvrtcGetCUBIN", nvrtc(api, "clean", ARCH))


def lto_ir(api: Api) -> bytes:
    return api.fetch("nvrtcGetLTOIR", nvrtc(api, "clean", ARCH, "-dlto"))


def tile_program(api: Api) -> int:
    if api.version < (13, 3):
        raise Unsupported("NVRTC has Tile IR from 13.3")
    text = 'extern "C" __tile_global__ void kernel() {}'
    return compiled_text(api, text, ARCH, "-std=c++20", "--enable-tile")


def nvvm_module(api: Api, name: str) -> int:
    handle = api.call("nvvmCreateProgram").value
    text = source("nvvm", name)
    api.call("nvvmAddModuleToProgram", Handle=handle, buffer=text, size=len(text))
    return handle


def nvvm(api: Api, name: str, *options: str) -> int:
    handle = nvvm_module(api, name)
    given = [VIRTUAL_ARCH, *options]
    _expect(
        api.attempt("nvvmCompileProgram", Handle=handle, Options=given).status, name
    )
    return handle


def new_linker(api: Api, *options: str) -> int:
    return api.call("nvJitLinkCreate", Options=[ARCH, *options]).value


def add_to_linker(api: Api, handle: int, kind: str, image: str | bytes) -> int:
    value = api.constant(f"NVJITLINK_INPUT_{kind}")
    return api.attempt(
        "nvJitLinkAddData", Handle=handle, InputKind=value, Image=image, String="input"
    ).status


def linked_ptx(api: Api, name: str, *options: str) -> int:
    handle = new_linker(api, *options)
    status = add_to_linker(api, handle, "PTX", source("ptx", name))
    _expect(status or api.attempt("nvJitLinkComplete", Handle=handle).status, name)
    return handle


def linked_lto_ir(api: Api, *options: str) -> int:
    handle = new_linker(api, "-lto", *options)
    _expect(add_to_linker(api, handle, "LTOIR", lto_ir(api)), "clean")
    api.call("nvJitLinkComplete", Handle=handle)
    return handle


def new_assembler(api: Api, name: str) -> int:
    text = source("ptx", name)
    return api.call("nvPTXCompilerCreate", ptxCodeLen=len(text), ptxCode=text).value


def assembled(api: Api, name: str, *options: str) -> int:
    handle = new_assembler(api, name)
    reply = api.attempt("nvPTXCompilerCompile", Handle=handle, Options=[ARCH, *options])
    _expect(reply.status, name)
    return handle


def new_fatbin(api: Api) -> int:
    return api.call("nvFatbinCreate", Options=["-compress=false"]).value


def fatbin_with_cubin(api: Api) -> int:
    handle, code = new_fatbin(api), cubin(api)
    api.call(
        "nvFatbinAddCubin",
        Handle=handle,
        code=code,
        size=len(code),
        arch="80",
        identifier="combine",
    )
    return handle
