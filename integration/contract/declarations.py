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
    "NVJITLINK_INPUT_ANY": (12, 4),
    "nvFatbinAddReloc": (12, 5),
}
REMOVED = {"nvrtcGetNVVM": (13, 0)}
PLAIN_MODULES = {"NVRTC": "nvrtc", "the driver": "driver"}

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
    if compile_text(f"#if !__has_include({header})\n#error\n#endif\n").returncode:
        raise Unsupported(f"{header} is not installed")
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
