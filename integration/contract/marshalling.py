"""Holds each row of lib/kernel/Marshalling.def against its real interface."""

from __future__ import annotations

import ctypes
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import cuda.bindings
import numpy as np
from cuda.bindings import driver
from suite.outcome import Failure, require, require_failure

from .api import Row
from .interfaces import INTERFACES, Core, CuPy, Interface, PyCuda, error_of, need

#: No parameter that is a single number is wider.
WIDEST = 8
#: cuda.bindings 13.3 puts the next argument beyond a narrow one, and 13.5 zeros.
TUPLE_FILLS_ZEROS_FROM = (13, 4)
SCALARS = (
    *(kind(-3) for kind in (np.int8, np.int16, np.int32, np.int64)),
    *(kind(200) for kind in (np.uint8, np.uint16, np.uint32, np.uint64)),
    *(kind(1.1) for kind in (np.float32, np.float64)),
)


@dataclass(frozen=True)
class Sample:
    value: Any
    #: The bytes of the value in its own type, if it has one.
    own: bytes | None = None
    address: int | None = None
    is_number: bool = True
    elements: int = 1


class Pair(ctypes.Structure):
    _fields_ = (("first", ctypes.c_int), ("second", ctypes.c_int))


def _numpy_scalars(through: Interface) -> list[Sample]:
    scalars: list[Any] = [*SCALARS, np.complex64(1 + 2j), np.complex128(1 + 2j)]
    if not isinstance(through, PyCuda):
        scalars += [np.bool_(True), np.float16(1.1)]
    return [Sample(scalar, scalar.tobytes()) for scalar in scalars]


def _ctypes(_through: Interface) -> list[Sample]:
    numbers: list[Any] = [ctypes.c_short(-3), ctypes.c_int(-3), ctypes.c_size_t(3)]
    numbers += [ctypes.c_bool(True), ctypes.c_float(1.1), ctypes.c_double(1.1)]
    return [Sample(each, bytes(each)) for each in numbers] + [
        Sample(each, bytes(each), is_number=False)
        for each in (ctypes.c_void_p(4096), Pair(1, 2))
    ]


def _host_arrays(_through: Interface) -> list[Sample]:
    whole = np.arange(1, 5, dtype=np.int32)
    arrays = (whole[:1].reshape(()), whole[:1], whole[:3])
    return [Sample(each, each.tobytes(), elements=each.size) for each in arrays]


def _cupy_arrays(_through: Interface) -> list[Sample]:
    cupy = need("cupy")
    arrays = (cupy.empty(4, "f4"), cupy.empty((), "f4"), cupy.empty(8, "f4")[1::2])
    return [Sample(each, address=each.data.ptr) for each in arrays]


def _gpu_arrays(_through: Interface) -> list[Sample]:
    array, api = need("pycuda.gpuarray").empty(4, "f4"), need("pycuda.driver")
    handlers = [kind(np.zeros(4)) for kind in (api.In, api.Out, api.InOut)]
    return [Sample(array, address=array.ptr)] + [
        Sample(each, address=int(each.get_device_alloc())) for each in handlers
    ]


def _tensors(_through: Interface) -> list[Sample]:
    tensor = need("torch").empty(4, device="cuda")
    return [Sample(tensor, address=tensor.data_ptr())]


def _device_memory(through: Interface) -> list[Sample]:
    if isinstance(through, CuPy):
        memory = through.cupy.cuda.alloc(8)
        return [Sample(memory, address=memory.ptr)]
    if isinstance(through, Core):
        memory = through.device.allocate(8, stream=through.stream)
        return [Sample(memory, address=int(memory.handle))]
    if isinstance(through, PyCuda):
        memory = through.driver.mem_alloc(8)
        return [Sample(memory, address=int(memory))]
    return [Sample((driver.CUdeviceptr(through.out), None), address=through.out)]


#: By HostValue::Kind.
SAMPLES: dict[str, Callable[[Interface], list[Sample]]] = {
    "PythonInt": lambda _: [Sample(3), Sample(-3), Sample(2**40 + 3)],
    "PythonFloat": lambda _: [Sample(1.1)],
    "PythonComplex": lambda _: [Sample(1.1 + 2.2j)],
    "PythonBool": lambda _: [Sample(True), Sample(False)],
    "None": lambda _: [Sample(None)],
    "NumPyScalar": _numpy_scalars,
    "Ctypes": _ctypes,
    "Stored": lambda through: [Sample(through.typed(s), s.tobytes()) for s in SCALARS],
    "CuPyArray": _cupy_arrays,
    "GpuArray": _gpu_arrays,
    "HostArray": _host_arrays,
    "Tensor": _tensors,
    "DeviceMemory": _device_memory,
}
#: The bytes that are sent, or None if the value is refused.
SENDS: dict[str, Callable[[Sample], bytes | None]] = {
    "Own": lambda s: s.own,
    "OwnNumber": lambda s: s.own if s.is_number else None,
    "Int64": lambda s: struct.pack("q", s.value),
    "Double": lambda s: struct.pack("d", s.value),
    "Complex128": lambda s: struct.pack("dd", s.value.real, s.value.imag),
    "Bool": lambda s: struct.pack("?", s.value),
    "Null": lambda _: bytes(8),
    "Address": lambda s: struct.pack("P", s.address),
    "OneElement": lambda s: s.own if s.elements == 1 else None,
    "Contents": lambda s: s.own,
    "Refused": lambda _: None,
}


def _may_fill_zeros(row: Row) -> bool:
    release = tuple(map(int, cuda.bindings.__version__.split(".")[:2]))
    return row["interface"] == "BindingsTuple" and release >= TUPLE_FILLS_ZEROS_FROM


def _check(through: Interface, row: Row) -> None:
    for table, key in ((SAMPLES, "given"), (SENDS, "sends")):
        require(row[key] in table, f"there is no probe for {row[key]}")
    is_packed = row["beyond"] == "Packed"
    require(is_packed == through.is_packed, f"{through} is not {row['beyond']}")
    next_argument = through.typed(np.uint8(0x5A))
    failures, beyond = [], b""
    for sample in SAMPLES[row["given"]](through):
        sent, args = SENDS[row["sends"]](sample), [sample.value, next_argument]
        if sent is None:
            error = error_of(partial(through.received, ["double", "char"], args))
            if error != "TypeError":
                failures.append(f"{sample.value!r} is not refused, but gives {error}")
            continue
        if is_packed:
            sent += b"\x5a"
            (found,) = through.received([f"Bytes<{len(sent)}>"], args)
        else:
            width = max(len(sent), WIDEST)
            found, after = through.received([f"Bytes<{width}>", "char"], args)
            require(after == b"\x5a", f"{sample.value!r} harms the next argument")
            beyond += found[len(sent) :]
        wanted = sent.ljust(len(found), b"\0") if row["beyond"] == "Zeros" else sent
        if not found.startswith(wanted):
            failures.append(f"{sample.value!r} sends {found.hex()}, not {wanted.hex()}")
    if row["beyond"] == "Garbage" and beyond and not any(beyond):
        failures += ["only zeros lie beyond the value"] * (not _may_fill_zeros(row))
    require(not failures, "\n".join(failures))


def _interface(row: Row) -> Interface:
    if row["interface"] not in INTERFACES:
        raise Failure(f"there is no probe for {row['interface']}")
    return INTERFACES[row["interface"]]()


def check_row(row: Row) -> None:
    _check(_interface(row), row)


def check_controls() -> None:
    """The probes notice a row that is wrong."""
    row = {"interface": "Addresses", "given": "Stored", "sends": "Own"}
    row["beyond"] = "Garbage"
    through = _interface(row)
    for change, complaint in (
        ({"beyond": "Zeros"}, "sends fdaaaaaaaaaaaaaa, not fd00000000000000"),
        ({"beyond": "Packed"}, "is not Packed"),
        ({"sends": "Double"}, "sends"),
        ({"sends": "Refused"}, "is not refused"),
        ({"given": "UnheardOf"}, "no probe"),
    ):
        require_failure(complaint, partial(_check, through, row | change))
    require_failure("no probe", partial(check_row, row | {"interface": "UnheardOf"}))
