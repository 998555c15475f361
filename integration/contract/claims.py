"""What temp-name-includes and compile-order say about NVRTC."""

from __future__ import annotations

import contextlib
import multiprocessing
import os
import re
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

from suite.outcome import require

from . import recipes as make
from .api import Api

LARGE_PARAMETER = """
struct S { int *p; long long a[16]; };
extern "C" __global__ void k(S s, int *o) { *o = s.p[s.a[threadIdx.x]]; }
"""
#: From here on, a compile with -G changes the PTX of later ones.
ORDER_MATTERS_FROM = (12, 3)
#: From here on, that PTX reads a parameter through a converted address.
BAD_SHAPE_FROM = (13, 1)
BAD_SHAPE = re.compile(rb"cvta\.param\.u64\s+(%\w+),.*ld\.param[^;]*\[\1\]", re.S)


def check_include_lookup(api: Api) -> None:
    """A quoted include is sought beside the program's name, not in the cwd."""
    with tempfile.TemporaryDirectory() as root, contextlib.ExitStack() as stack:
        home, elsewhere = Path(root, "home"), Path(root, "elsewhere")
        home.mkdir()
        elsewhere.mkdir()
        (home / "h.h").write_text("struct Found {};\n")
        stack.callback(os.chdir, os.getcwd())
        for name, cwd, options, expected in (
            (f"{home}/k.cu", elsewhere, [], True),
            ("k.cu", home, [], True),
            (f"{elsewhere}/k.cu", home, [], False),
            (f"{elsewhere}/k.cu", home, [f"--include-path={home}"], True),
            (f"{home}/k.cu", elsewhere, ["--no-source-include"], False),
        ):
            os.chdir(cwd)
            handle = make.new_program(api, '#include "h.h"\nusing Use = Found;', name)
            reply = api.attempt("nvrtcCompileProgram", Handle=handle, Options=options)
            require(
                (reply.status == 0) == expected,
                f"{name} from {cwd} with {options} gave {reply.status}",
            )


def _compile_in_order(api: Api, arch: str, earlier: tuple[str, ...] | None) -> bytes:
    if earlier is not None:
        handle = make.nvrtc(api, "clean", arch, *earlier)
        api.call("nvrtcDestroyProgram", HandleAddress=handle)
    return api.fetch("nvrtcGetPTX", make.compiled_text(api, LARGE_PARAMETER, arch))


def ptx_after(api: Api, arch: str, earlier: tuple[str, ...] | None) -> bytes:
    """The PTX from a fresh process that first compiled with `earlier`, if given."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        job = pool.submit(_compile_in_order, replace(api, _alive=[]), arch, earlier)
        return job.result()


def check_compile_order(api: Api) -> None:
    arch = "-arch=compute_120" if api.version >= (12, 8) else "-arch=compute_90"
    alone = ptx_after(api, arch, None)
    changes: dict[tuple[str, ...], bool] = {
        (): False,
        ("-G",): api.version >= ORDER_MATTERS_FROM,
        ("-G", "-dopt=on"): False,
        ("-G", "-dlto"): False,
    }
    if api.version >= (12, 9):
        changes |= {("--Ofast-compile=max",): True, ("--Ofast-compile=mid",): False}
        changes |= {
            ("-Ofc=max", "-Ofc=0"): False,
            ("-Ofc=max", "-dlto"): False,
            ("-G", "-Ofc=mid"): True,
            # A later target overrides the first.
            ("-G", "-arch=compute_100"): True,
            ("-G", "-arch=compute_90"): False,
        }
    for earlier, expected in changes.items():
        ptx = ptx_after(api, arch, earlier)
        require((ptx != alone) == expected, f"after {earlier}:\n{ptx.decode()}")
        bad_shape = bool(BAD_SHAPE.search(ptx))
        require(
            bad_shape == (expected and api.version >= BAD_SHAPE_FROM),
            f"after {earlier}:\n{ptx.decode()}",
        )
