"""The compiler, interpreter, CUDA installation and GPU that run a bundle."""

from __future__ import annotations

import ctypes
import os
import re
from dataclasses import dataclass
from pathlib import Path

from .outcome import require, run_tool

# Code is compiled for this architecture where there is no GPU to ask.
DEFAULT_SM = 80


@dataclass(frozen=True)
class Gpu:
    name: str
    sm: int
    driver: str


def find_gpu() -> Gpu | None:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        return None
    device, major, minor, version = (ctypes.c_int() for _ in range(4))
    if driver.cuInit(0) != 0 or driver.cuDeviceGet(ctypes.byref(device), 0) != 0:
        return None
    name = ctypes.create_string_buffer(256)
    driver.cuDeviceGetName(name, len(name), device)
    # CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR and _MINOR
    driver.cuDeviceGetAttribute(ctypes.byref(major), 75, device)
    driver.cuDeviceGetAttribute(ctypes.byref(minor), 76, device)
    driver.cuDriverGetVersion(ctypes.byref(version))
    return Gpu(
        name.value.decode(), major.value * 10 + minor.value, release(version.value)
    )


def release(cuda_version: int) -> str:
    return f"{cuda_version // 1000}.{cuda_version % 1000 // 10}"


@dataclass(frozen=True)
class Cuda:
    """A toolkit, or a folder that scripts/install-cuda filled."""

    version: str
    include_dirs: list[Path]
    library_dirs: list[Path]

    @staticmethod
    def at(root: Path) -> Cuda:
        header = root / "include/cuda.h"
        require(header.is_file(), f"{header} does not exist; name CUDA with --cuda")
        versions = re.findall(r"#define CUDA_VERSION\s+(\d+)", header.read_text())
        require(versions, f"{header} does not define CUDA_VERSION")

        def existing(*names: str) -> list[Path]:
            return [root.resolve() / name for name in names if (root / name).is_dir()]

        return Cuda(
            release(int(versions[0])),
            existing("include", "nvvm/include"),
            existing("lib64", "lib", "nvvm/lib64"),
        )

    @property
    def include_flags(self) -> list[str]:
        return [f"-isystem{folder}" for folder in self.include_dirs]

    def library(self, name: str) -> Path | None:
        paths = (folder / name for folder in self.library_dirs)
        return next((path for path in paths if path.exists()), None)


@dataclass(frozen=True)
class Machine:
    bundle: Path
    work: Path
    compiler: str
    python: str
    cuda: Cuda
    gpu: Gpu | None
    #: Only the contract tests use it.
    rocm: Path | None = None

    @property
    def sm(self) -> int:
        return self.gpu.sm if self.gpu else DEFAULT_SM

    @property
    def library_dirs(self) -> list[Path]:
        return [self.work / f"lib-{self.cuda.version}", *self.cuda.library_dirs]

    def environment(self) -> dict[str, str]:
        def prepend(name: str, folders: list[Path]) -> str:
            return os.pathsep.join(
                [*map(str, folders), *filter(None, [os.environ.get(name)])]
            )

        return {
            **os.environ,
            "LD_LIBRARY_PATH": prepend("LD_LIBRARY_PATH", self.library_dirs),
            "PYTHONPATH": prepend("PYTHONPATH", [self.bundle]),
            # A compile that the cache answers has no log.
            "CUDA_CACHE_DISABLE": "1",
            "CUPY_CACHE_IN_MEMORY": "1",
            "PYCUDA_DISABLE_CACHE": "1",
        }

    def has_module(self, name: str) -> bool:
        query = f"import importlib.util as u; print(bool(u.find_spec({name!r})))"
        return run_tool([self.python, "-c", query]).strip() == "True"

    def provide_libraries(self) -> None:
        """Adds what a toolkit has only in a form that cannot be loaded."""
        folder = self.library_dirs[0]
        folder.mkdir(parents=True, exist_ok=True)
        if stub := self.cuda.library("stubs/libcuda.so"):
            (folder / "libcuda-link.so").symlink_to(stub)
            if not self.gpu:
                (folder / "libcuda.so.1").symlink_to(stub)
        if archive := self.cuda.library("libnvptxcompiler_static.a"):
            whole = ["-Wl,--whole-archive", str(archive), "-Wl,--no-whole-archive"]
            output = folder / "libnvptxcompiler.so"
            run_tool([self.compiler, "-shared", "-pthread", *whole, "-o", output])
