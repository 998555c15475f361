"""Launches a kernel through each real interface, and reads what it was given."""

from __future__ import annotations

import ctypes
import importlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from cuda.bindings import driver, nvrtc
from suite.outcome import Unsupported, require

ONE = (1, 1, 1)
#: The room for each parameter in the probe's output.
SLOT = 32
PRELUDE = """
template <int N> struct Bytes { unsigned char at[N]; };
struct Padded { double wide; int narrow; };
template <class T> __device__ void keep(unsigned char *out, const T &value) {
  out[0] = sizeof(T);
  for (int i = 0; i < sizeof(T); ++i)
    out[1 + i] = reinterpret_cast<const unsigned char *>(&value)[i];
}
"""


class DriverError(Exception):
    pass


def check(result: tuple[Any, ...]) -> Any:
    if result[0] != 0:
        raise DriverError(result[0].name)
    return result[1] if len(result) > 1 else None


def need(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise Unsupported(f"{error.name} is not installed") from None


def error_of(action: Callable[[], object]) -> str | None:
    """The driver's name for the error, less its prefix, or else the exception's."""
    try:
        action()
    except Unsupported:
        raise
    except Exception as error:
        for status in list(driver.CUresult)[1:]:
            # PyCUDA gives only the description.
            text = (driver.cuGetErrorString(status)[1] or b"?").decode()
            if status.name in str(error) or f"failed: {text}" in str(error):
                return str(status.name.removeprefix("CUDA_ERROR_"))
        return str(error) if isinstance(error, DriverError) else type(error).__name__
    return None


def pack(*values: Any) -> bytes:
    """NumPy scalars, each aligned as in a struct, with no padding at the end."""
    packed = b""
    for value in values:
        packed += bytes(-len(packed) % value.dtype.alignment) + value.tobytes()
    return packed


class Interface:
    """Subclasses are named as in lib/kernel/Launch.h."""

    is_packed = False

    def __init__(self) -> None:
        check(driver.cuInit(0))
        check(driver.cuCtxSetCurrent(check(driver.cuDevicePrimaryCtxRetain(0))))
        self.out = int(check(driver.cuMemAlloc(16 * SLOT)))

    def __str__(self) -> str:
        return type(self).__name__

    @staticmethod
    def compile(source: str, expression: str | None = None) -> tuple[Any, bytes]:
        major, minor = (
            check(driver.cuDeviceGetAttribute(driver.CUdevice_attribute(key), 0))
            for key in (75, 76)  # The compute capability.
        )
        program = check(nvrtc.nvrtcCreateProgram(source.encode(), b"k.cu", 0, [], []))
        if expression:
            check(nvrtc.nvrtcAddNameExpression(program, expression.encode()))
        check(
            nvrtc.nvrtcCompileProgram(program, 1, [b"-arch=sm_%d%d" % (major, minor)])
        )
        image = bytearray(check(nvrtc.nvrtcGetCUBINSize(program)))
        check(nvrtc.nvrtcGetCUBIN(program, image))
        return program, bytes(image)

    def find(self, source: str, name: str, expression: str | None = None) -> Any:
        program, image = self.compile(source, expression)
        symbol = name.encode()
        if expression:
            symbol = check(nvrtc.nvrtcGetLoweredName(program, symbol))
        module = check(driver.cuModuleLoadData(image))
        return check(driver.cuModuleGetFunction(module, symbol))

    def probe(self, parameters: Sequence[str]) -> Any:
        """A parameter is a type, perhaps with `= DEFAULT`."""
        declared, body = "", ""
        for index, parameter in enumerate(parameters):
            kind, equals, default = parameter.partition("=")
            declared += f", {kind} p{index}{equals}{default}"
            body += f"keep(out + {index * SLOT}, p{index});"
        kernel = f'extern "C" __global__ void k(unsigned char *out{declared})'
        return self.find_probe(f"{PRELUDE}{kernel} {{ {body} }}")

    def find_probe(self, source: str) -> Any:
        return self.find(source, "k")

    def typed(self, scalar: Any) -> Any:
        """What sends a NumPy scalar as its own type."""
        return scalar

    def launch(
        self, kernel: Any, args: Sequence[Any], grid: Any, block: Any, shared: int
    ) -> None:
        raise NotImplementedError

    def run(
        self,
        kernel: Any,
        args: Sequence[Any] = (),
        grid: Any = ONE,
        block: Any = ONE,
        shared: int = 0,
    ) -> None:
        """The output's address goes before the arguments."""
        check(driver.cuMemsetD8(self.out, 0, 16 * SLOT))
        check(driver.cuCtxSynchronize())
        out = self.typed(np.uint64(self.out))
        self.launch(kernel, [out, *args], grid, block, shared)
        check(driver.cuCtxSynchronize())

    def received(self, parameters: Sequence[str], args: Sequence[Any]) -> list[bytes]:
        """The bytes that the kernel finds in each parameter."""
        self.run(self.probe(parameters), args)
        out = bytearray(len(parameters) * SLOT)
        check(driver.cuMemcpyDtoH(out, self.out, len(out)))
        slots = [bytes(out[at : at + SLOT]) for at in range(0, len(out), SLOT)]
        require(all(slot[0] for slot in slots), "the probe did not run")
        return [slot[1 : 1 + slot[0]] for slot in slots]


class Addresses(Interface):
    """Takes NumPy scalars, and lists their addresses and then a null one."""

    def launch(
        self, kernel: Any, args: Sequence[Any], grid: Any, block: Any, shared: int
    ) -> None:
        # The neighbours of each value are not zeros.
        stored = [
            np.frombuffer(arg.tobytes() + b"\xaa" * SLOT, np.uint8) for arg in args
        ]
        addresses = np.array([each.ctypes.data for each in stored] + [0], np.uint64)
        pointer = addresses.ctypes.data
        check(driver.cuLaunchKernel(kernel, *grid, *block, shared, 0, pointer, 0))


class Buffer(Interface):
    is_packed = True

    def launch(
        self, kernel: Any, args: Sequence[Any], grid: Any, block: Any, shared: int
    ) -> None:
        data = np.frombuffer(pack(*args), np.uint8)
        size = ctypes.c_size_t(data.size)
        # CU_LAUNCH_PARAM_BUFFER_POINTER, _BUFFER_SIZE and _END
        extra = np.array([1, data.ctypes.data, 2, ctypes.addressof(size), 0], np.uint64)
        pointer = extra.ctypes.data
        check(driver.cuLaunchKernel(kernel, *grid, *block, shared, 0, 0, pointer))


class BindingsTuple(Interface):
    """Takes pairs of a value and its declared type."""

    def typed(self, scalar: Any) -> Any:
        return scalar.item(), np.ctypeslib.as_ctypes_type(scalar.dtype)

    def launch(
        self, kernel: Any, args: Sequence[Any], grid: Any, block: Any, shared: int
    ) -> None:
        pair = tuple(zip(*args, strict=True))
        check(driver.cuLaunchKernel(kernel, *grid, *block, shared, 0, pair, 0))


class CuPy(Interface):
    def __init__(self) -> None:
        self.cupy = need("cupy")
        super().__init__()

    def find(self, source: str, name: str, expression: str | None = None) -> Any:
        expressions = [expression] if expression else None
        module = self.cupy.RawModule(code=source, name_expressions=expressions)
        return module.get_function(name)

    def find_probe(self, source: str) -> Any:
        return self.cupy.RawKernel(source, "k")

    def launch(
        self, kernel: Any, args: Sequence[Any], grid: Any, block: Any, shared: int
    ) -> None:
        kernel(grid, block, tuple(args), shared_mem=shared)


class Core(Interface):
    def __init__(self) -> None:
        self.core = need("cuda.core")
        super().__init__()
        self.device = self.core.Device()
        self.device.set_current()
        self.stream = self.device.create_stream()

    def find(self, source: str, name: str, expression: str | None = None) -> Any:
        options = self.core.ProgramOptions(arch=f"sm_{self.device.arch}")
        program = self.core.Program(source, code_type="c++", options=options)
        expressions = (expression,) if expression else ()
        return program.compile("cubin", name_expressions=expressions).get_kernel(name)

    def launch(
        self, kernel: Any, args: Sequence[Any], grid: Any, block: Any, shared: int
    ) -> None:
        config = self.core.LaunchConfig(grid=grid, block=block, shmem_size=shared)
        self.core.launch(self.stream, config, kernel, *args)


class PyCuda(Interface):
    is_packed = True

    def __init__(self) -> None:
        need("pycuda.autoprimaryctx")
        self.driver = need("pycuda.driver")
        self.source_module = need("pycuda.compiler").SourceModule
        super().__init__()

    def find(self, source: str, name: str, expression: str | None = None) -> Any:
        return self.source_module(source, no_extern_c=True).get_function(name)

    def find_probe(self, source: str) -> Any:
        # SourceModule runs nvcc, which takes far longer.
        return self.driver.module_from_buffer(self.compile(source)[1]).get_function("k")

    def launch(
        self, kernel: Any, args: Sequence[Any], grid: Any, block: Any, shared: int
    ) -> None:
        kernel(*args, grid=grid, block=block, shared=shared)


class PyCudaPrepared(PyCuda):
    """Takes pairs of a value and its entry in the format."""

    def typed(self, scalar: Any) -> Any:
        return scalar.item(), scalar.dtype.char

    def launch(
        self, kernel: Any, args: Sequence[Any], grid: Any, block: Any, shared: int
    ) -> None:
        values, entries = zip(*args, strict=True)
        kernel.prepare(entries).prepared_call(grid, block, *values, shared_size=shared)


INTERFACES: dict[str, type[Interface]] = {
    each.__name__: each
    for each in (Addresses, Buffer, BindingsTuple, CuPy, Core, PyCuda, PyCudaPrepared)
}
