"""The part of a Python or Cython program that every case shares.

Usage: harness.py CASE SM LAUNCH DEBUG [NVRTC-OPTION...], in a folder that holds
`source` and `input`. Writes `code` and, after a launch, `output`.

A case defines one of four steps, with its fault:

  build(job)       does all the work; returns the code or a loaded module
  print_log(prog)  runs after every compile
  fetch_code(prog) runs after a compile that succeeded; returns the code
  combine(a, b)    launches its own kernel on two arrays; returns the third
"""

from __future__ import annotations

import ctypes
import importlib
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

from cuda.bindings import nvrtc
from helper import CompileError, check

LTO_IR_MAGIC = b"\xed\x43\x4e\x7f"


def fetch(handle: Any, get_size: Any, get: Any) -> bytes:
    size = get_size(handle)
    if isinstance(size, tuple):
        size = check(size)
    buffer = bytearray(size + 1)
    get(handle, buffer)
    return bytes(buffer[:size])


def print_text(log: bytes) -> None:
    print(log.partition(b"\0")[0].decode(), end="")


class Job:
    def __init__(self, case: Path, sm: str, debug: bool, options: list[str]) -> None:
        self.source = Path("source").read_text()
        self.name = "kernel.cu"
        self.arch = f"-arch=sm_{sm}"
        self.virtual_arch = f"-arch=compute_{sm}"
        self.debug = debug
        self._options = [option.encode() for option in (*options, self.arch)]
        self._language = case.parent.name
        if case.suffix == ".py":
            # Code loaded from a .pyc would hide a corrupted one-byte object.
            self.steps = runpy.run_path(str(case))
        else:
            sys.path.insert(0, str(case.parent))
            self.steps = vars(importlib.import_module(case.stem))

    def build(self) -> Any:
        if "build" in self.steps:
            return self.steps["build"](self)
        source, name = self.source.encode(), self.name.encode()
        prog = check(nvrtc.nvrtcCreateProgram(source, name, 0, [], []))
        try:
            return self.compile(prog)
        finally:
            check(nvrtc.nvrtcDestroyProgram(prog))

    def compile(self, prog: Any) -> Any:
        """Compiles an NVRTC program, prints its log and returns its code."""
        (status,) = nvrtc.nvrtcCompileProgram(prog, len(self._options), self._options)
        return self.finish_nvrtc(prog, status)

    def finish_nvrtc(self, prog: Any, status: int) -> Any:
        handle = prog
        if self._language != "python":
            address = int(prog)
            handle = ctypes.c_void_p(address) if self._language == "ctypes" else address
        if "print_log" in self.steps:
            self.steps["print_log"](handle)
        else:
            print_text(
                fetch(prog, nvrtc.nvrtcGetProgramLogSize, nvrtc.nvrtcGetProgramLog)
            )
        if status != 0:
            raise CompileError
        if "fetch_code" in self.steps:
            return self.steps["fetch_code"](handle)
        return fetch(prog, nvrtc.nvrtcGetPTXSize, nvrtc.nvrtcGetPTX)[:-1]

    def finish_nvvm(self, prog: int, compiled: bool) -> bytes:
        from cuda.bindings import nvvm

        print_text(fetch(prog, nvvm.get_program_log_size, nvvm.get_program_log))
        if not compiled:
            raise CompileError
        return fetch(prog, nvvm.get_compiled_result_size, nvvm.get_compiled_result)

    def finish_link(self, linker: int, added: bool) -> bytes:
        from cuda.bindings import nvjitlink as link

        if added:
            link.complete(linker)
        print_text(fetch(linker, link.get_info_log_size, link.get_info_log))
        print_text(fetch(linker, link.get_error_log_size, link.get_error_log))
        if not added:
            raise CompileError
        return fetch(linker, link.get_linked_cubin_size, link.get_linked_cubin)


def link_lto_ir(job: Job, ir: bytes) -> bytes:
    from cuda.bindings import nvjitlink

    linker = nvjitlink.create(2, [job.arch, "-lto"])
    try:
        nvjitlink.add_data(linker, nvjitlink.InputType.LTOIR, ir, len(ir), job.name)
        return job.finish_link(linker, added=True)
    finally:
        nvjitlink.destroy(linker)


def enter_context() -> None:
    from cuda.bindings import driver

    check(driver.cuInit(0))
    device = check(driver.cuDeviceGet(0))
    check(driver.cuCtxSetCurrent(check(driver.cuDevicePrimaryCtxRetain(device))))


def launch(image: Any) -> None:
    """The input is two vectors, one after the other; the output is a third."""
    from cuda.bindings import driver

    if not isinstance(image, driver.CUmodule):
        image = check(driver.cuModuleLoadData(image))
    function = check(driver.cuModuleGetFunction(image, b"combine"))
    data = Path("input").read_bytes()
    size = len(data) // 2
    a = int(check(driver.cuMemAlloc(3 * size)))
    b, out = a + size, a + 2 * size
    check(driver.cuMemcpyHtoD(a, data, len(data)))
    check(driver.cuMemsetD8(out, 0, size))
    parameters = ((a, b, out), (ctypes.c_void_p,) * 3)
    shape = (1, 1, 1, size // 4, 1, 1)
    check(driver.cuLaunchKernel(function, *shape, 0, 0, parameters, 0))
    output = bytearray(size)
    check(driver.cuMemcpyDtoH(output, out, size))
    Path("output").write_bytes(output)


def run(case: str, sm: str, on_gpu: str, debug: str, *options: str) -> None:
    if on_gpu == "1":
        enter_context()
    job = Job(Path(case), sm, debug == "1", list(options))
    if "combine" in job.steps:
        import numpy as np

        a, b = np.fromfile("input", np.uint32).reshape(2, -1)
        job.steps["combine"](a, b).tofile("output")
        return
    image = job.build()
    kind = type(image).__name__
    # A fix must not change the type that callers get.
    Path("result-type").write_text(kind)
    if kind != "CUmodule":
        image = image.encode() if isinstance(image, str) else bytes(image)
        Path("code").write_bytes(image)
        if image.startswith(LTO_IR_MAGIC):
            image = link_lto_ir(job, image)
    if on_gpu == "1":
        launch(image)


def shared_byte_has_changed() -> bool:
    return any(bytes([value])[0] != value for value in range(256))


def main() -> int:
    # The bindings reuse a library that is already loaded, so that they and the
    # cases that use ctypes get the same one.
    ctypes.CDLL("libnvrtc.so")
    try:
        run(*sys.argv[1:])
    except CompileError:
        return 1
    except Exception:
        traceback.print_exc()
        return 2
    finally:
        if shared_byte_has_changed():
            print("a shared one-byte object has changed", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
