"""Calls the real libraries, placing each argument by its role in the catalog."""

from __future__ import annotations

import ctypes
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from suite.outcome import Unsupported, require

Row = dict[str, Any]

FILES = {
    "NVRTC": "libnvrtc.so",
    "libNVVM": "libnvvm.so",
    "nvJitLink": "libnvJitLink.so",
    "nvPTXCompiler": "libnvptxcompiler.so",
    "nvFatbin": "libnvfatbin.so",
    "the runtime": "libcudart.so",
    "hiprtc": "libhiprtc.so",
}
COUNTED = {
    "OptionCount": "Options",
    "HeaderCount": "Headers",
    "JitCount": "JitKeys",
    "ImageSize": "Image",
}


@dataclass
class Reply:
    status: int
    #: What the function stored through its result and address parameters.
    results: list[int]

    @property
    def value(self) -> int:
        return self.results[0]


@dataclass
class Api:
    catalog: dict[str, Any]
    version: tuple[int, int]
    #: The compiler, with the flags that find this release's headers.
    compiler: list[str]
    succeeded: set[str] = field(default_factory=set)
    _alive: list[Any] = field(default_factory=list)

    def row(self, name: str) -> Row:
        rows: list[Row] = self.catalog["functions"]
        return next(row for row in rows if row["name"] == name)

    def constant(self, name: str) -> int:
        rows = self.catalog["constants"]
        return int(next(row["value"] for row in rows if row["name"] == name))

    def library(self, name: str) -> ctypes.CDLL:
        is_driver = name == "the driver"
        return ctypes.CDLL("libcuda.so.1" if is_driver else str(self.path(name)))

    def path(self, name: str) -> Path:
        # Not the loader's search, which could find another release.
        for folder in os.environ["CUJIT_LIBRARY_DIRS"].split(":"):
            if (path := Path(folder, FILES[name])).exists():
                return path
        raise Unsupported(f"this installation has no {FILES[name]}")

    def symbol(self, name: str) -> Any:
        library = self.library(self.row(name)["library"])
        marked = f"__{name}_{self.version[0]}_{self.version[1]}"
        for spelling in (f"{name}_v2", marked, name):
            if hasattr(library, spelling):
                return getattr(library, spelling)
        raise Unsupported(f"this release has no {name}")

    def attempt(self, function: str, /, **given: Any) -> Reply:
        """Arguments go by role, or by name where the role does not single one out.

        Counts follow from what they count, and anything else left out is zero.
        """
        arguments: list[Any] = []
        results: list[Any] = []
        unused = set(given)
        for parameter in self.row(function)["parameters"]:
            role = parameter["role"]
            key = parameter["name"] if parameter["name"] in given else role
            unused.discard(key)
            value = given.get(key)
            if value is None and role in COUNTED:
                value = len(given.get(COUNTED[role], ()))
            if parameter["is_result"] or role == "HandleAddress":
                slot = ctypes.c_int if parameter["type"] == "int *" else ctypes.c_size_t
                results.append(slot(value or 0))
                arguments.append(ctypes.byref(results[-1]))
            else:
                arguments.append(self._convert(value, role))
        require(not unused, f"the catalog gives {function} no {sorted(unused)}")
        self._alive.append(arguments)
        status = self.symbol(function)(*arguments)
        if status == 0:
            self.succeeded.add(function)
        return Reply(status, [result.value for result in results])

    def call(self, function: str, /, **given: Any) -> Reply:
        reply = self.attempt(function, **given)
        require(reply.status == 0, f"{function} returned {reply.status}")
        return reply

    @staticmethod
    def _convert(value: Any, role: str) -> Any:
        if value is None or isinstance(value, int):
            return ctypes.c_size_t(value or 0)
        if isinstance(value, str):
            return value.encode()
        if isinstance(value, list) and role == "JitKeys":
            return (ctypes.c_int * len(value))(*value)
        if isinstance(value, list):
            return (ctypes.c_char_p * len(value))(*(item.encode() for item in value))
        return value

    def fetch(self, getter: str, handle: int) -> bytes:
        size = self.call(self.row(getter)["output"]["query"], Handle=handle).value
        buffer = ctypes.create_string_buffer(size + 1)
        self.call(getter, Handle=handle, Destination=buffer)
        return buffer.raw[:size]
