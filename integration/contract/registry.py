"""Derives the list of contract tests from the catalog."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from suite.outcome import Failure, require, require_failure

from . import (
    claims,
    declarations,
    functions,
    hip,
    kernels,
    misuse,
    modules,
    options,
    outputs,
)
from . import driver as _driver  # noqa: F401 (registers its scenarios)
from .api import Api

UNSUPPORTED_STATUS = 77
ROCM = ("hiprtc", "HIP")
NEED_GPU = ("the driver", "the runtime")
#: NVIDIA provides no way to make an index.
NO_VALID_INPUT = ("nvFatbinAddIndex",)


@dataclass(frozen=True)
class Test:
    action: Callable[[Api], None]
    needs_gpu: bool = False
    is_rocm: bool = False


def _check_row(api: Api, name: str) -> None:
    row = api.row(name)
    output = row["output"]
    if output and output["getter"] in outputs.STATES:
        outputs.check_output(api, output)
    elif name in functions.SCENARIOS:
        functions.SCENARIOS[name](api)
    else:
        raise Failure(f"{name} is in the catalog but has no contract test")
    require(
        name in api.succeeded or name in NO_VALID_INPUT,
        f"the test of {name} never called it with success",
    )


def _check_controls(api: Api) -> None:
    """The tests notice a catalog that is wrong."""
    api.catalog["functions"].append(api.row("nvrtcVersion") | {"name": "nvrtcNew"})
    require_failure("has no contract test", partial(_check_row, api, "nvrtcNew"))
    api.catalog["functions"].pop()

    api.row("nvJitLinkGetErrorLog")["output"]["empty_write"] = 0
    require_failure("written when", partial(_check_row, api, "nvJitLinkGetErrorLog"))

    api.row("nvrtcGetPTXSize")["parameters"][1]["type"] = "int *"
    (nvrtc,) = (row for row in api.catalog["libraries"] if row["name"] == "NVRTC")
    require_failure("static assert", partial(declarations.check_header, api, nvrtc))


def tests(catalog: dict[str, Any]) -> dict[str, Test]:
    found = {
        "controls": Test(_check_controls),
        "null-handle": Test(functions.check_null_handles),
        "hiprtc-null-handle": Test(hip.check_null_handles, is_rocm=True),
        "include-lookup": Test(claims.check_include_lookup),
        "compile-order": Test(claims.check_compile_order),
        "misuse/bindings": Test(misuse.check_bindings),
        "misuse/linker": Test(misuse.check_linker_inputs),
        "misuse/loader": Test(misuse.check_loader_inputs, needs_gpu=True),
        "contexts": Test(modules.check_contexts, needs_gpu=True),
        "options/nvrtc": Test(options.check_nvrtc_options),
        "options/nvvm": Test(options.check_nvvm_options),
    }
    for library in catalog["libraries"]:
        stem = library["header"].rpartition("/")[2]
        found[f"header/{stem}"] = Test(
            partial(declarations.check_header, library=library),
            is_rocm=library["name"] in ROCM,
        )
        if library["snake_module"] or library["name"] in declarations.PLAIN_MODULES:
            found[f"bindings/{stem}"] = Test(
                partial(declarations.check_bindings, library=library)
            )
    for row in catalog["functions"]:
        # The test of a getter covers its size query.
        if not row["output"] or row["output"]["query"] != row["name"]:
            action = partial(_check_row, name=row["name"])
            found[row["name"]] = Test(
                action, row["library"] in NEED_GPU, row["library"] in ROCM
            )
    for name, probe, is_hip in kernels.tests(catalog["marshalling"]):
        found[name] = Test(probe, needs_gpu=not is_hip, is_rocm=is_hip)
    return found
