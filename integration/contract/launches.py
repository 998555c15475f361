"""What launch-arguments, kernel-name and launch-shape claim beyond the table."""

from __future__ import annotations

import ctypes
import multiprocessing
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from cuda.bindings import driver, nvrtc
from suite.outcome import require

from .interfaces import (
    INTERFACES,
    ONE,
    BindingsTuple,
    Core,
    CuPy,
    Interface,
    PyCuda,
    check,
    error_of,
    need,
)

DTYPES: dict[str, Any] = {
    "bool": np.bool_,
    "signed char": np.int8,
    "short": np.int16,
    "int": np.int32,
    "unsigned": np.uint32,
    "long long": np.int64,
    "void *": np.uint64,
    "float": np.float32,
    "double": np.float64,
    "float2": np.complex64,
    "Padded": np.dtype([("wide", "f8"), ("narrow", "i4")], align=True),
}
TOO_LONG = "LAUNCH_OUT_OF_RESOURCES"
INVALID = "INVALID_VALUE"
i32, i64, f32, f64 = np.int32, np.int64, np.float32, np.float64


class Claims:
    """Collects every claim that fails, so that one run shows them all."""

    def __init__(self, through: Interface) -> None:
        self.through = through
        self.failures: list[str] = []

    def equal(self, what: object, found: object, claimed: object) -> None:
        if found != claimed:
            self.failures.append(f"{what}: {found!r}, not {claimed!r}")

    def outcome(self, parameters: str, args: Sequence[Any]) -> Any:
        """The values that the kernel reads, or the name of the error."""
        kinds, found = parameters.split(", "), []
        error = error_of(lambda: found.extend(self.through.received(kinds, args)))
        return error or tuple(
            np.frombuffer(data, DTYPES[kind.partition(" =")[0]])[0].item()
            for kind, data in zip(kinds, found, strict=True)
        )

    def gives(self, parameters: str, args: Sequence[Any], claimed: Any) -> None:
        self.equal(
            f"{args} for ({parameters})", self.outcome(parameters, args), claimed
        )

    def misreads(self, parameters: str, args: Sequence[Any], meant: Any) -> None:
        """The launch succeeds, with other values."""
        found = self.outcome(parameters, args)
        if found == meant or isinstance(found, str):
            self.failures.append(f"{args} for ({parameters}) gives {found!r}")

    def typed(self, *scalars: Any) -> list[Any]:
        return [self.through.typed(scalar) for scalar in scalars]


def scalars(c: Claims) -> None:
    c.gives("int, double, float", c.typed(i32(-3), f64(1.5), f32(2)), (-3, 1.5, 2))
    c.gives("unsigned, void *", c.typed(i32(3), i64(4096)), (3, 4096))
    c.misreads("float", c.typed(i32(3)), (3,))
    c.misreads("int", c.typed(f32(3)), (3,))
    c.misreads("double", c.typed(i64(3)), (3,))
    c.gives("float, int", c.typed(i32(0), f32(0)), (0, 0))
    c.misreads("double, long long", c.typed(f32(3), i64(1)), (3, 1))
    if c.through.is_packed:
        return
    # Each parameter takes the first bytes of its own argument.
    wide = c.typed(i64(-3), i64(-4), i64(-5), i32(6))
    c.gives("int, short, signed char, int", wide, (-3, -4, -5, 6))
    c.gives("float, int", c.typed(f64(3), i32(6)), (0, 6))
    c.gives("bool, bool", c.typed(i64(1), i64(256)), (True, False))
    c.misreads("long long, int", c.typed(i32(-3), i32(6)), (-3, 6))


def offsets(c: Claims) -> None:
    c.gives("int", c.typed(i64(3)), TOO_LONG)
    c.gives("float", c.typed(f64(3)), TOO_LONG)
    c.gives("int, double", c.typed(i64(3), f64(1.5)), (3, 1.5))
    c.gives("int, int", c.typed(i64(3), i32(4)), TOO_LONG)
    c.gives("int, int, double", c.typed(i64(3), i32(4), f64(1)), TOO_LONG)
    c.misreads("int, long long, int", c.typed(i32(1), i32(2), i32(3)), (1, 2, 3))
    # The padding at the end of a struct of the arguments, as sizeof counts it.
    c.gives("double, int", c.typed(f64(1), i32(2)), (1, 2))
    c.gives("double, int", c.typed(f64(1), i32(2), i32(0)), TOO_LONG)
    if type(c.through) is PyCuda:
        record = np.array([(1.5, 2)], DTYPES["Padded"])[0]
        c.gives("Padded", [record], ((1.5, 2),))
        c.misreads("int, Padded", [i32(1), record], (1, (1.5, 2)))
        c.gives("float2", [np.complex64(1 + 2j)], (1 + 2j,))
        c.misreads("int, float2", [i32(1), np.complex64(1 + 2j)], (1, 1 + 2j))


def _in_child(action: Callable[[], Any]) -> Any:
    """For what may crash. The parent must not have started CUDA yet."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        try:
            return pool.submit(action).result()
        except BrokenProcessPool:
            return "crash"


def _one_too_few(name: str) -> Any:
    c = Claims(INTERFACES[name]())
    return c.outcome("int, int = 123456", c.typed(i32(1)))


def _list_the_value() -> str | None:
    through = Interface()
    kernel, values = through.probe([]), np.array([through.out], np.uint64)
    launch = partial(driver.cuLaunchKernel, kernel, *ONE, *ONE, 0, 0)
    return error_of(lambda: check(launch(values.ctypes.data, 0)))


def value_for_its_address(_name: str) -> list[str]:
    found = _in_child(_list_the_value)
    return [] if found in ("crash", INVALID) else [f"the launch gives {found}"]


def counts(name: str) -> list[str]:
    found = _in_child(partial(_one_too_few, name))
    c = Claims(INTERFACES[name]())
    c.equal("a default argument is applied", found == (1, 123456), False)
    if c.through.is_packed:
        c.equal(f"one too few gives {found}, an error", isinstance(found, str), False)
    c.gives("int", c.typed(i32(1), i32(2)), TOO_LONG if c.through.is_packed else (1,))
    if name in ("CuPy", "Core", "PyCuda"):
        launch = partial(c.through.launch, c.through.probe([]), [], ONE, ONE, 0)
        c.equal("no argument at all", error_of(launch), INVALID)
    return c.failures


def conversions_of_the_tuple(c: Claims) -> None:
    c.gives("float", [(3, ctypes.c_float)], (3,))
    c.gives("int", [(3.0, ctypes.c_int)], "TypeError")
    c.gives("int", [(ctypes.c_int(3), ctypes.c_int)], (3,))
    address = driver.CUdeviceptr(c.through.out)
    c.gives("void *", [(int(address), ctypes.c_void_p)], (int(address),))
    c.gives("void *", [(address, None)], (int(address),))
    c.misreads("void *", [(address, ctypes.c_void_p)], (int(address),))
    c.gives("void *", [(int(address), None)], "TypeError")
    for refused in (1.5, np.zeros(1), need("cupy").empty(1)):
        c.gives("void *", [(refused, ctypes.c_void_p)], "TypeError")


def conversions_of_a_format(c: Claims) -> None:
    assert isinstance(c.through, PyCuda)
    c.gives("float, float", [(3, "f"), (1.5, f32)], (3, 1.5))
    memory = c.through.driver.mem_alloc(8)
    c.gives("void *, void *", [(memory, "P"), (8, "P")], (int(memory), 8))
    for assumed in (int, float, np.bool_):
        c.gives("long long", [(2**40, assumed)], (2**40,))
    array = need("pycuda.gpuarray").empty(1, f32)
    c.gives("void *", [(array.gpudata, "P")], (array.ptr,))
    for refused in ((1.5, "i"), (2**40, "i"), (1.5, "P"), (array, "P"), (1, "ii")):
        found = c.outcome("void *", [refused])
        c.equal(f"{refused} gives {found}", found in ("error", "TypeError"), True)


def arrays(c: Claims) -> None:
    """Nothing compares an array's elements with what the parameter points to."""
    assert isinstance(c.through, (CuPy, PyCuda))
    source = 'extern "C" __global__ void k(float *out, float *in) { *out = *in; }'
    kernel = c.through.find_probe(source)
    for dtype, is_read in (
        (f32, True),
        (np.complex64, True),
        (f64, False),
        (i32, False),
    ):
        host, out = np.full(2, 3, dtype), np.zeros(1, f32)
        if isinstance(c.through, CuPy):
            c.through.run(kernel, [c.through.cupy.asarray(host)])
        else:
            c.through.run(kernel, [c.through.driver.In(host)])
        check(driver.cuMemcpyDtoH(out, c.through.out, out.nbytes))
        c.equal(f"float * reads {dtype.__name__}", out[0] == 3, is_read)


def host_array_for_a_pointer(c: Claims) -> None:
    """Its contents become the address. This leaves the context unusable."""
    source = 'extern "C" __global__ void k(float *out, float *in) { *out = *in; }'
    launch = partial(c.through.run, c.through.find_probe(source), [np.zeros(1)])
    c.equal("a host array", error_of(launch), "ILLEGAL_ADDRESS")


KERNEL = "__global__ void k() {}"
TEMPLATE = f"template <class T, int N> {KERNEL}"
#: A source, a name, and whether the name is found.
LOOKUPS = (
    (f'extern "C" {KERNEL}', "k", True),
    (f'extern "C" {KERNEL}', "K", False),
    (f'extern "C" {{ {KERNEL} }}', "k", True),
    (f'extern "C" __global__ void k(); {KERNEL}', "k", True),
    (f'namespace n {{ extern "C" {KERNEL} }}', "k", True),
    (f'namespace n {{ extern "C" {KERNEL} }}', "n::k", False),
    (KERNEL, "k", False),
    (KERNEL, "_Z1kv", True),
    (f'extern "C" {{ static {KERNEL} }}', "k", False),
    (f"{TEMPLATE} template __global__ void k<int, 1>();", "k<int, 1>", False),
    (f"{TEMPLATE} template __global__ void k<int, 1>();", "_Z1kIiLi1EEvv", True),
)


def lookups(c: Claims) -> None:
    def finds(claimed: str | None, *lookup: str) -> None:
        c.equal(lookup, error_of(partial(c.through.find, *lookup)), claimed)

    for source, name, is_found in LOOKUPS:
        finds(None if is_found else "NOT_FOUND", source, name)
    anonymous = f'namespace {{ extern "C" {KERNEL} }}'
    if isinstance(c.through, PyCuda):
        finds(None, anonymous, "k")
        module = c.through.source_module
        for source, claimed in (
            (KERNEL, None),
            (f"namespace n {{ {KERNEL} }}", None),
            (f"static {KERNEL}", "NOT_FOUND"),
            (TEMPLATE, "CompileError"),
        ):
            found = error_of(lambda: module(source).get_function("k"))  # noqa: B023
            c.equal(f"SourceModule({source!r})", found, claimed)
        return
    finds("NOT_FOUND", anonymous, "k")
    finds(None, KERNEL, "k", "k")
    finds(None, TEMPLATE, "k<int, 1>", "k<int, 1>")
    respelled = "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID"
    if isinstance(c.through, (CuPy, Core)):
        respelled = "NOT_FOUND"
    finds(respelled, TEMPLATE, "k<int,1>", "k<int, 1>")
    (late,) = nvrtc.nvrtcAddNameExpression(c.through.compile(KERNEL)[0], b"k")
    c.equal("late", late.name, "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION")


def shapes(c: Claims) -> None:
    def launches(kernel: Any, is_valid: bool, **shape: Any) -> None:
        found = error_of(partial(c.through.run, kernel, **shape))
        c.equal(shape, found, None if is_valid else INVALID)

    def define(attribute: str = "", body: str = "") -> Any:
        head = f'extern "C" __global__ void {attribute} k(char *out)'
        return c.through.find_probe(f"{head} {{ {body} }}")

    plain = define()
    for block in ((1024, 1, 1), (1, 1024, 1), (32, 32, 1), (1, 1, 64)):
        launches(plain, True, block=block)
    for block in ((1025, 1, 1), (32, 33, 1), (16, 16, 5), (1, 1, 65)):
        launches(plain, False, block=block)
    for grid in ((65536, 1, 1), (1, 65535, 1), (1, 1, 65535)):
        launches(plain, True, grid=grid)
    for grid in ((2**31, 1, 1), (1, 65536, 1), (1, 1, 65536)):
        # Some interfaces cannot convert the first.
        found = error_of(partial(c.through.run, plain, grid=grid))
        c.equal(f"grid {grid} gives {found}", found in (INVALID, "OverflowError"), True)
    for noun, size in product(("grid", "block"), ((0, 1, 1), (1, 1, 0), (-1, 1, 1))):
        shape: dict[str, Any] = {noun: size}
        found = error_of(partial(c.through.run, plain, **shape))
        c.equal(f"{shape} is accepted", found is None, isinstance(c.through, CuPy))

    bounded = define("__launch_bounds__(128)")
    launches(bounded, True, block=(16, 8, 1))
    launches(bounded, False, block=(16, 9, 1))

    launches(plain, True, shared=49152)
    launches(plain, False, shared=49153)
    body = "__shared__ volatile char s[1024]; s[*out] = 1; *out = s[out[1]];"
    launches(define(body=body), True, shared=49152 - 1024)
    launches(define(body=body), False, shared=49152 - 1023)
    if isinstance(c.through, BindingsTuple):
        limit = driver.CUfunction_attribute(8)  # MAX_DYNAMIC_SHARED_SIZE_BYTES
        check(driver.cuFuncSetAttribute(plain, limit, 65536))
        launches(plain, True, shared=65536)


CLAIMS: dict[str, Callable[[Claims], None]] = {
    "scalars": scalars,
    "offsets": offsets,
    "tuple": conversions_of_the_tuple,
    "format": conversions_of_a_format,
    "arrays": arrays,
    "host-array": host_array_for_a_pointer,
    "lookups": lookups,
    "shapes": shapes,
}
FORKING = {"counts": counts, "value-for-address": value_for_its_address}


def check_claims(topic: str, interface: str) -> None:
    if topic in FORKING:
        failures = FORKING[topic](interface)
    else:
        claims = Claims(INTERFACES[interface]())
        CLAIMS[topic](claims)
        failures = claims.failures
    require(not failures, "\n".join(failures))
