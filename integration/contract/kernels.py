"""Lists the tests of launches. Only running one needs NumPy and the bindings."""

from __future__ import annotations

import importlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from suite.outcome import Unsupported

from .api import Api, Row

DIRECT = ("Addresses", "BindingsTuple", "CuPy", "Core")
PACKED = ("Buffer", "PyCuda", "PyCudaPrepared")
#: Each topic of launches.py, and the interfaces that it is tried on.
TOPICS = {
    "scalars": DIRECT + PACKED,
    "counts": DIRECT + PACKED,
    "offsets": PACKED,
    "value-for-address": ("Addresses",),
    "tuple": ("BindingsTuple",),
    "format": ("PyCudaPrepared",),
    "arrays": ("CuPy", "PyCuda"),
    "host-array": ("CuPy",),
    "lookups": ("Addresses", "CuPy", "Core", "PyCuda"),
    "shapes": ("BindingsTuple", "CuPy", "Core", "PyCuda"),
}


def _call(module: str, function: str, arguments: tuple[Any, ...], _api: Api) -> None:
    getattr(importlib.import_module(f"contract.{module}"), function)(*arguments)


def _unmeasured(_api: Api) -> None:
    raise Unsupported("this row follows hip-python's source; a probe needs an AMD GPU")


def tests(rows: list[Row]) -> Iterator[tuple[str, Callable[[Api], None], bool]]:
    """Each test's name and action, and whether it is of HIP."""
    yield "passes/controls", partial(_call, "marshalling", "check_controls", ()), False
    for row in rows:
        name = f"passes/{row['interface']}/{row['given']}"
        if row["interface"] == "HipTuple":
            yield name, _unmeasured, True
        else:
            yield name, partial(_call, "marshalling", "check_row", (row,)), False
    for topic, interfaces in TOPICS.items():
        for interface in interfaces:
            action = partial(_call, "launches", "check_claims", (topic, interface))
            yield f"launches/{topic}/{interface}", action, False
