"""Batch.cpp for a generated Python program, which defines compile_kernel.

Usage: batch.py PROGRAM SM LAUNCH [FOLDER DEBUG]...
"""

from __future__ import annotations

import ctypes
import os
import runpy
import sys
import tempfile
import traceback
from pathlib import Path

from harness import enter_context, launch, shared_byte_has_changed
from helper import CompileError


def run_job(program: str, sm: str, on_gpu: bool, debug: bool) -> None:
    if on_gpu:
        enter_context()
    compile_kernel = runpy.run_path(program)["compile_kernel"]
    source, arch = Path("source").read_bytes(), f"-arch=sm_{sm}".encode()
    image = compile_kernel(source, "kernel.cu", arch, debug)
    Path("result-type").write_text(type(image).__name__)
    for path in filter(Path.exists, map(Path, ("kernel.ptx", "kernel.cubin"))):
        image = path.read_bytes()
        path.unlink()
    if image is not None:
        image = image.encode() if isinstance(image, str) else bytes(image)
        Path("code").write_bytes(image)
        if on_gpu:
            launch(image)


def main(program: str, sm: str, on_gpu: str, *jobs: str) -> None:
    ctypes.CDLL("libnvrtc.so")
    for folder, debug in zip(jobs[::2], jobs[1::2], strict=True):
        os.chdir(folder)
        tempfile.tempdir = folder
        for descriptor, name in ((1, "stdout"), (2, "stderr")):
            with open(name, "wb") as stream:
                os.dup2(stream.fileno(), descriptor)
        status = 0
        try:
            run_job(program, sm, on_gpu == "1", debug == "1")
        except CompileError as error:
            print("raised:", error)
            status = 1
        except Exception:
            traceback.print_exc()
            status = 2
        Path("status").write_text(str(status))
        if shared_byte_has_changed():
            Path("shared-byte").touch()
            return  # The other folders need a sound interpreter.


if __name__ == "__main__":
    main(*sys.argv[1:])
