"""The rows that are neither a size query nor a getter."""

from __future__ import annotations

import ctypes
import os
import signal
import tempfile
from collections.abc import Callable
from pathlib import Path

from suite.outcome import Unsupported, require, run_tool

from . import recipes as make
from .api import Api, Row
from .recipes import ARCH, VIRTUAL_ARCH

Scenario = Callable[[Api], None]
#: The scenario that holds each row. It has to call that function with success.
SCENARIOS: dict[str, Scenario] = {}
#: The first NVRTC in which a null handle is an error for every function.
NULL_IS_CHECKED_FROM = (12, 2)
#: The first nvJitLink that reads PTX up to its terminator, whatever the size.
PTX_SIZE_IS_IGNORED_FROM = (12, 3)


def holds(*names: str) -> Callable[[Scenario], Scenario]:
    def register(scenario: Scenario) -> Scenario:
        SCENARIOS.update(dict.fromkeys(names, scenario))
        return scenario

    return register


def _destroy(api: Api, destroyer: str, handle: int) -> None:
    require(handle, "the handle was not set")
    left = api.call(destroyer, HandleAddress=handle).value
    require(left == 0, f"{destroyer} did not clear the variable")
    require(api.attempt(destroyer, HandleAddress=left).status, "destroyed twice")


@holds("nvrtcVersion")
def nvrtc_version(api: Api) -> None:
    found = tuple(api.call("nvrtcVersion").results)
    require(found == api.version, f"NVRTC {found} is loaded, not {api.version}")


@holds("nvJitLinkVersion")
def linker_version(api: Api) -> None:
    major, _ = api.call("nvJitLinkVersion").results
    require(major == api.version[0], f"nvJitLink {major} is loaded")


@holds("nvPTXCompilerGetVersion")
def assembler_version(api: Api) -> None:
    major, _ = api.call("nvPTXCompilerGetVersion").results
    require(major == api.version[0], f"nvPTXCompiler {major} is linked")


@holds("cuDriverGetVersion", "cudaDriverGetVersion", "cudaRuntimeGetVersion")
def packed_versions(api: Api) -> None:
    major, minor = api.version
    runtime = api.call("cudaRuntimeGetVersion").value
    require(runtime == 1000 * major + 10 * minor, f"the runtime reports {runtime}")
    driver = api.call("cuDriverGetVersion").value
    require(
        driver >= 1000 * major and driver % 1000 in range(0, 100, 10),
        f"the driver reports {driver}",
    )
    require(api.call("cudaDriverGetVersion").value == driver, "the two differ")


@holds("nvrtcCreateProgram", "nvrtcCompileProgram", "nvrtcDestroyProgram")
def nvrtc_program(api: Api) -> None:
    handle = api.call(
        "nvrtcCreateProgram",
        Source='#include "given.h"\nint x = OPTION + HEADER + missing;',
        ProgramName="label.cu",
        HeaderCount=1,
        headers=["#define HEADER from_header"],
        includeNames=["given.h"],
    ).value
    reply = api.attempt(
        "nvrtcCompileProgram", Handle=handle, Options=["-DOPTION=from_option"]
    )
    require(reply.status == api.constant("NVRTC_ERROR_COMPILATION"), f"{reply}")
    log = api.fetch("nvrtcGetProgramLog", handle)
    for text in (b"label.cu", b"from_header", b"from_option"):
        require(text in log, f"{text!r} is not in {log!r}")
    _destroy(api, "nvrtcDestroyProgram", handle)
    make.nvrtc(api, "clean")


@holds("nvrtcAddNameExpression", "nvrtcGetLoweredName")
def nvrtc_names(api: Api) -> None:
    handle = make.new_program(api, "template <class T> __global__ void fill(T *) {}")
    api.call("nvrtcAddNameExpression", Handle=handle, String="fill<int>")
    api.call("nvrtcCompileProgram", Handle=handle)
    first, second = (
        api.call("nvrtcGetLoweredName", Handle=handle, String="fill<int>").value
        for _ in range(2)
    )
    require(ctypes.string_at(first) == b"_Z4fillIiEvPT_", "wrong lowered name")
    require(first == second, "the name is a copy, not the program's own")


@holds("nvrtcGetPCHCreateStatus", "nvrtcGetPCHHeapSizeRequired")
def nvrtc_precompiled_header(api: Api) -> None:
    api.symbol("nvrtcGetPCHCreateStatus")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "one.h").write_text("struct One {};\n")
        text = f'#include "one.h"\n{make.source("cuda")}'
        handle = make.compiled_text(
            api, text, f"-I{folder}", f"--create-pch={folder}/one.pch"
        )
    before = api.fetch("nvrtcGetPTX", handle)
    api.call("nvrtcGetPCHCreateStatus", Handle=handle)
    require(api.call("nvrtcGetPCHHeapSizeRequired", Handle=handle).value, "no size")
    require(api.fetch("nvrtcGetPTX", handle) == before, "the program changed")


@holds(
    "nvvmCreateProgram",
    "nvvmAddModuleToProgram",
    "nvvmLazyAddModuleToProgram",
    "nvvmVerifyProgram",
    "nvvmCompileProgram",
    "nvvmDestroyProgram",
)
def nvvm_program(api: Api) -> None:
    handle = make.nvvm_module(api, "clean")
    api.call("nvvmVerifyProgram", Handle=handle, Options=[VIRTUAL_ARCH])
    # Only bitcode can be added lazily.
    name = "nvvm/libdevice/libdevice.10.bc"
    paths = (folder / name for folder in api.path("libNVVM").resolve().parents)
    code = next(path for path in paths if path.exists()).read_bytes()
    api.call("nvvmLazyAddModuleToProgram", Handle=handle, buffer=code, size=len(code))
    api.call("nvvmCompileProgram", Handle=handle, Options=[VIRTUAL_ARCH, "-opt=0"])
    require(b"sm_80" in api.fetch("nvvmGetCompiledResult", handle), "wrong target")
    _destroy(api, "nvvmDestroyProgram", handle)

    handle = make.nvvm_module(api, "clean")
    reply = api.attempt("nvvmCompileProgram", Handle=handle, Options=["--opt=0"])
    require(reply.status == api.constant("NVVM_ERROR_INVALID_OPTION"), f"{reply}")


@holds("nvJitLinkCreate", "nvJitLinkAddFile", "nvJitLinkComplete", "nvJitLinkDestroy")
def linker(api: Api) -> None:
    handle = make.new_linker(api)
    kind = api.constant("NVJITLINK_INPUT_CUBIN")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "combine.cubin")
        relocatable = make.nvrtc(api, "clean", ARCH, "-rdc=true")
        path.write_bytes(api.fetch("nvrtcGetCUBIN", relocatable))
        api.call("nvJitLinkAddFile", Handle=handle, InputKind=kind, String=str(path))
        api.call("nvJitLinkComplete", Handle=handle)
    require(b"combine" in api.fetch("nvJitLinkGetLinkedCubin", handle), "no kernel")
    _destroy(api, "nvJitLinkDestroy", handle)


@holds("nvJitLinkAddData")
def linker_reads_ptx_past_its_size(api: Api) -> None:
    make.linked_ptx(api, "clean")
    handle, text = make.new_linker(api), make.source("ptx")
    added = api.attempt(
        "nvJitLinkAddData",
        Handle=handle,
        InputKind=api.constant("NVJITLINK_INPUT_PTX"),
        Image=text + "not PTX",
        ImageSize=len(text),
        String="input",
    )
    status = added.status or api.attempt("nvJitLinkComplete", Handle=handle).status
    expected = api.version >= PTX_SIZE_IS_IGNORED_FROM
    require(bool(status) == expected, f"text after the size gave {status}")


@holds("nvPTXCompilerCreate", "nvPTXCompilerCompile", "nvPTXCompilerDestroy")
def assembler(api: Api) -> None:
    text = make.source("ptx")
    handle = api.call(
        "nvPTXCompilerCreate", ptxCodeLen=len(text), ptxCode=text + "not PTX"
    ).value
    api.call("nvPTXCompilerCompile", Handle=handle, Options=[ARCH, "--verbose"])
    require(b"sm_80" in api.fetch("nvPTXCompilerGetInfoLog", handle), "wrong target")
    _destroy(api, "nvPTXCompilerDestroy", handle)


@holds(
    "nvFatbinCreate",
    "nvFatbinAddCubin",
    "nvFatbinAddPTX",
    "nvFatbinAddLTOIR",
    "nvFatbinDestroy",
)
def fatbin(api: Api) -> None:
    handle = make.fatbin_with_cubin(api)
    ptx = make.source("ptx").encode()
    for name, code, arch in (("PTX", ptx, "75"), ("LTOIR", make.lto_ir(api), "80")):
        before = len(api.fetch("nvFatbinGet", handle))
        api.call(
            f"nvFatbinAdd{name}",
            Handle=handle,
            code=code,
            size=len(code),
            arch=arch,
            identifier=name,
        )
        require(len(api.fetch("nvFatbinGet", handle)) > before, f"no {name} was added")
    _destroy(api, "nvFatbinDestroy", handle)


@holds("nvFatbinAddReloc")
def fatbin_from_host_object(api: Api) -> None:
    values = ",".join(map(str, api.fetch("nvFatbinGet", make.fatbin_with_cubin(api))))
    with tempfile.TemporaryDirectory() as folder:
        # The section in which `nvcc -rdc` keeps device code.
        Path(folder, "host.cpp").write_text(
            '[[gnu::section("__nv_relfatbin"), gnu::aligned(8)]] '
            f"extern const unsigned char Code[] = {{{values}}};"
        )
        run_tool([*api.compiler, "-c", "host.cpp"], cwd=Path(folder))
        code = Path(folder, "host.o").read_bytes()
    handle = make.new_fatbin(api)
    api.call("nvFatbinAddReloc", Handle=handle, code=code, size=len(code))
    reply = api.attempt("nvFatbinAddReloc", Handle=handle, code=code, size=0)
    require(reply.status, "an object of size 0 was accepted")


@holds("nvFatbinAddIndex")
def fatbin_from_index(api: Api) -> None:
    handle = make.new_fatbin(api)
    for size, error in ((0, "EMPTY_INPUT"), (64, "INVALID_INDEX")):
        reply = api.attempt(
            "nvFatbinAddIndex", Handle=handle, code="x" * 64, size=size, identifier="x"
        )
        require(reply.status == api.constant(f"NVFATBIN_ERROR_{error}"), f"{reply}")


@holds("nvFatbinAddTileIR")
def fatbin_from_tile_ir(api: Api) -> None:
    code = api.fetch("nvrtcGetTileIR", make.tile_program(api))
    handle = make.new_fatbin(api)
    before = len(api.fetch("nvFatbinGet", handle))
    api.call(
        "nvFatbinAddTileIR", Handle=handle, code=code, size=len(code), identifier="tile"
    )
    require(len(api.fetch("nvFatbinGet", handle)) > before, "nothing was added")


def status_for_null_handle(api: Api, row: Row) -> int:
    """Negative for the signal that ended the call."""
    roles = [parameter["role"] for parameter in row["parameters"]]
    given = {"String": "name", "Destination": ctypes.create_string_buffer(8)}
    given = {role: value for role, value in given.items() if role in roles}
    if (child := os.fork()) == 0:
        try:
            os._exit(api.attempt(row["name"], Handle=0, **given).status)
        finally:
            os._exit(255)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def check_null_handles(api: Api) -> None:
    """NVRTC returns an error for a null handle, but where the catalog says not."""
    for row in api.catalog["functions"]:
        roles = [parameter["role"] for parameter in row["parameters"]]
        if row["library"] != "NVRTC" or "Handle" not in roles:
            continue
        try:
            api.symbol(row["name"])
        except Unsupported:
            continue
        found = status_for_null_handle(api, row)
        crashes = row["crashes_on_null"] and api.version < NULL_IS_CHECKED_FROM
        error = api.constant("NVRTC_ERROR_INVALID_PROGRAM")
        expected = -signal.SIGSEGV if crashes else error
        require(found == expected, f"{row['name']} gave {found}, not {expected}")
