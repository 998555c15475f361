"""The catalog's signatures, constants and Python names."""

from __future__ import annotations

import importlib
import inspect
import subprocess

from suite.outcome import Unsupported, require

from .api import Api, Row

#: The first release whose header has a name, for those that 12.0 lacks.
ADDED = {
    "nvrtcGetPCHCreateStatus": (12, 8),
    "nvrtcGetPCHHeapSizeRequired": (12, 8),
    "nvrtcGetTileIR": (13, 2),
    "nvJitLinkGetLinkedLTOIR": (13, 3),
    "nvJitLinkVersion": (12, 3),
    "NVJITLINK_INPUT_ANY": (12, 4),
    "nvFatbinAddReloc": (12, 5),
}
#: Names that came at some point up to a release, which the suite tests.
ADDED_BY = {
    (12, 9): """
        NVRTC_ERROR_TIME_FILE_WRITE_FAILED NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED
        NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED NVRTC_ERROR_PCH_CREATE
        NVRTC_ERROR_CANCELLED NVVM_ERROR_CANCELLED NVJITLINK_ERROR_THREADPOOL
        NVJITLINK_ERROR_UNRECOGNIZED_INPUT NVJITLINK_ERROR_FINALIZE
        NVJITLINK_INPUT_INDEX NVPTXCOMPILE_ERROR_UNSUPPORTED_DEVSIDE_SYNC
        NVPTXCOMPILE_ERROR_CANCELLED NVFATBIN_ERROR_ELF_ARCH_MISMATCH
        NVFATBIN_ERROR_ELF_SIZE_MISMATCH NVFATBIN_ERROR_MISSING_PTX_VERSION
        NVFATBIN_ERROR_NULL_POINTER NVFATBIN_ERROR_COMPRESSION_FAILED
        NVFATBIN_ERROR_COMPRESSED_SIZE_EXCEEDED NVFATBIN_ERROR_UNRECOGNIZED_OPTION
        NVFATBIN_ERROR_INVALID_ARCH NVFATBIN_ERROR_INVALID_NVVM
        NVFATBIN_ERROR_EMPTY_INPUT NVFATBIN_ERROR_MISSING_PTX_ARCH
        NVFATBIN_ERROR_PTX_ARCH_MISMATCH NVFATBIN_ERROR_MISSING_FATBIN
        NVFATBIN_ERROR_INVALID_INDEX NVFATBIN_ERROR_IDENTIFIER_REUSE
        NVFATBIN_ERROR_INTERNAL_PTX_OPTION nvFatbinAddIndex CU_JIT_MIN_CTA_PER_SM
        CU_JIT_MAX_THREADS_PER_BLOCK CU_JIT_OVERRIDE_DIRECTIVE_VALUES
        cudaLibraryHostUniversalFunctionAndDataTable cudaLibraryBinaryIsPreserved
        cudaLibraryLoadData cudaLibraryLoadFromFile cudaLibraryUnload
        cudaLibraryGetKernel
    """,
    (13, 0): """
        NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS NVJITLINK_ERROR_INCORRECT_INPUT_TYPE
        NVJITLINK_ERROR_ARCH_MISMATCH NVJITLINK_ERROR_OUTDATED_LIBRARY
        NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED NVJITLINK_ERROR_NULL_INPUT
        NVJITLINK_ERROR_MISSING_FATBIN NVJITLINK_ERROR_UNRECOGNIZED_ARCH
        NVJITLINK_ERROR_UNSUPPORTED_ARCH NVJITLINK_ERROR_LTO_NOT_ENABLED
        CU_JIT_SPLIT_COMPILE
    """,
    (13, 5): """
        NVRTC_ERROR_BUSY NVPTXCOMPILE_PARSE_ONLY_SUCCESS
        CU_JIT_BINARY_LOADER_THREAD_COUNT nvFatbinAddTileIR
    """,
}
ADDED |= {name: by for by, names in ADDED_BY.items() for name in names.split()}
REMOVED = {"nvrtcGetNVVM": (13, 0)}
PLAIN_MODULES = {"NVRTC": "nvrtc", "the driver": "driver", "the runtime": "runtime"}

# Releases differ in where they put const, which no check depends on.
PRELUDE = """
#include <cstdint>
#include <type_traits>
template <class T> struct Bare { using Type = T; };
template <class T> struct Bare<const T> : Bare<T> {};
template <class T> struct Bare<T *> { using Type = typename Bare<T>::Type *; };
template <class R, class... P> struct Bare<R(P...)> {
  using Type = R(typename Bare<P>::Type...);
};
template <class A, class B>
constexpr bool Same = std::is_same_v<typename Bare<A>::Type, typename Bare<B>::Type>;
"""


def _rows(api: Api, table: str, library: Row) -> list[Row]:
    def exists(name: str) -> bool:
        # The runtime's keys came with the functions that take them.
        name = "cudaLibraryLoadData" if name.startswith("cudaJit") else name
        name = name.removesuffix("Size")
        return ADDED.get(name, (0, 0)) <= api.version < REMOVED.get(name, (99, 0))

    rows = api.catalog[table]
    return [r for r in rows if r["library"] == library["name"] and exists(r["name"])]


def check_header(api: Api, library: Row) -> None:
    def compile_text(text: str) -> subprocess.CompletedProcess[str]:
        flags = ["-std=c++17", "-D__HIP_PLATFORM_AMD__", "-fsyntax-only", "-xc++", "-"]
        return subprocess.run(
            [*api.compiler, *flags], input=text, capture_output=True, text=True
        )

    header = f"<{library['header']}>"
    # The wheels of CUDA 13 have the runtime's header without those it includes.
    also = ["<crt/host_defines.h>"] if library["name"] == "the runtime" else []
    for needed in (header, *also):
        if compile_text(f"#if !__has_include({needed})\n#error\n#endif\n").returncode:
            raise Unsupported(f"{needed} is not installed")
    lines = [PRELUDE, f"#include {header}"]
    for row in _rows(api, "functions", library):
        types = ", ".join(parameter["type"] for parameter in row["parameters"])
        signature = f"{library['status_type']}({types})"
        lines.append(f"static_assert(Same<decltype({row['name']}), {signature}>);")
    for row in _rows(api, "constants", library):
        lines.append(f"static_assert({row['enum']}::{row['name']} == {row['value']});")
    done = compile_text("\n".join(lines))
    require(done.returncode == 0, done.stderr)


def check_bindings(api: Api, library: Row) -> None:
    """Python takes the parameters that are not results, under the same names."""
    name = library["snake_module"] or PLAIN_MODULES[library["name"]]
    try:
        module = importlib.import_module(f"cuda.bindings.{name}")
    except ModuleNotFoundError as error:
        raise Unsupported(f"these bindings have no {name}") from error
    wrong = []
    for row in _rows(api, "functions", library):
        spelling = row["snake_name"] or row["name"]
        if not hasattr(module, spelling):
            wrong.append(f"{name} has no {spelling}")
            continue
        found = list(inspect.signature(getattr(module, spelling)).parameters)
        expected = [p["name"] for p in row["parameters"] if not p["is_result"]]
        if row["output"] and row["output"]["holds"] == "Integers":
            expected = []  # Python returns the list.
        if found != expected:
            wrong.append(f"{spelling} takes {found}, not {expected}")
    require(not wrong, "\n".join(wrong))
