"""Builds generated programs and runs them under AddressSanitizer.

To keep a program cheap, it is built as a shared object for a driver that is
linked once, and one process runs all its inputs until one of them kills it.
"""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
import threading
import warnings
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from suite.inputs import inputs_for, kernel_data
from suite.machine import Machine
from suite.outcome import run_tool
from suite.programs import (
    LIBRARIES,
    SANITIZE,
    SHARED,
    TRIPWIRES,
    build_harness,
    sanitizer_preload,
)

from .includes import USUAL
from .recipes import Recipe
from .runs import Run, prepare, read_run

INPUTS = inputs_for("cuda")
KERNEL_INPUT, KERNEL_OUTPUT = kernel_data("generated")
TIMEOUT_SECONDS = 120
_UNSEEN = Path(__file__).with_name("unseen")
_WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Wno-unused-parameter")
_WRAPS = [f"-Wl,--wrap={name}" for name in TRIPWIRES]
_CODE = ("-fsanitize=address", "-fno-omit-frame-pointer", "-fPIC")
# Only what the program allocated: the libraries lose some memory, too.
_LEAK = re.compile(r"leak of .*\n +#0 .*\n(.*/batch\+.*\n)? +#[12] .*/subject\.so\+")


class BrokenBuild(Exception):
    pass


@dataclass(frozen=True)
class Built:
    recipe: Recipe
    path: Path
    warnings: Counter[str]


@dataclass(frozen=True)
class Behaviour:
    runs: dict[str, Run]
    leaks_memory: bool


class Bench:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._harness = machine.bundle / "harness"
        self.include_flags = [f"-I{self._harness}", *machine.cuda.include_flags]
        self._driver = machine.work / "batch"
        self._preload = sanitizer_preload(machine)
        self._precompiled: set[Path] = set()
        self._lock = threading.Lock()

        machine.provide_libraries()
        build_harness(machine)
        link = [machine.compiler, "-std=c++17", *SANITIZE, *self.include_flags]
        link += [f"{self._harness}/Batch.cpp", "-rdynamic", *_WRAPS]
        link += [f"{machine.work}/{unit}.o" for unit in ("Harness", "Tripwires")]
        link += [f"-L{folder}" for folder in machine.library_dirs]
        link += [f"-l{name}" for name in LIBRARIES if name != "nvptxcompiler"]
        run_tool([*link, "-ldl", "-o", self._driver])

    def _precompiled_header(self, text: str, flags: list[str]) -> list[str]:
        """Only for a file that has these includes, so that none is hidden."""
        if any(flag.startswith("-D_GLIBCXX") for flag in flags) or not all(
            f"#include <{name}>" in text for name in USUAL
        ):
            return []
        (standard,) = (flag for flag in flags if flag.startswith("-std="))
        header = self.machine.work / f"usual{standard}.h"
        with self._lock:
            if header not in self._precompiled:
                header.write_text("".join(f"#include <{name}>\n" for name in USUAL))
                run_tool(
                    [self.machine.compiler, standard, *_CODE, "-xc++-header", header]
                )
                self._precompiled.add(header)
        return ["-include", str(header)]

    def build(
        self, recipe: Recipe, text: str, folder: Path, strict: bool = True
    ) -> Built:
        """Unless `strict`, the program's -Werror flags do not apply."""
        folder.mkdir()
        source = folder / recipe.file_name
        source.write_text(text)
        if recipe.language == "py":
            return Built(recipe, source, self._parse_python(text))
        flags = [flag for flag in recipe.flags if strict or "-Werror" not in flag]
        command = [self.machine.compiler, *_CODE, *SHARED, *_WARNINGS, *_WRAPS, *flags]
        command += [*recipe.unseen_flags, *self.include_flags, f"-I{_UNSEEN}"]
        if recipe.language == "c":
            command += ["-xc", "-Werror=implicit-function-declaration"]
        else:
            command += self._precompiled_header(text, flags)
        # The driver has the libraries; linking against them again is slow.
        command += [source.name, "-nodefaultlibs", "-o", "subject.so"]
        done = subprocess.run(
            command,
            cwd=folder,
            env=self.machine.environment() | {"LC_ALL": "C"},
            capture_output=True,
            text=True,
            errors="replace",
        )
        if done.returncode:
            errors = re.findall(r"error: .*", done.stderr)
            raise BrokenBuild(errors[0] if errors else done.stderr)
        found = re.findall(r"warning: .*\[(-W[^]]+)\]", done.stderr)
        return Built(recipe, folder / "subject.so", Counter(found))

    def _parse_python(self, text: str) -> Counter[str]:
        with self._lock, warnings.catch_warnings(record=True) as found:
            warnings.simplefilter("always")
            try:
                compile(text, "subject.py", "exec")
            except SyntaxError as error:
                raise BrokenBuild(str(error)) from None
        return Counter(w.category.__name__ for w in found if w.filename == "subject.py")

    def _environment(self, is_python: bool, launch: bool) -> dict[str, str]:
        # The driver and the interpreter keep what they allocate.
        leaks = int(not is_python and not launch)
        env = self.machine.environment() | {
            # The driver maps memory into the shadow gap. Bytes that were never
            # written are filled, so that they compare equal.
            "ASAN_OPTIONS": f"protect_shadow_gap=0:detect_leaks={leaks}:symbolize=0:"
            f"malloc_context_size={3 * leaks}:max_malloc_fill_size=65536",
            "LSAN_OPTIONS": "exitcode=0:use_stacks=0:use_registers=0",
        }
        if not launch:
            env["LD_AUDIT"] = str(self.machine.work / "audit.so")
        if is_python:
            env |= {
                "LD_PRELOAD": self._preload,
                "PYTHONMALLOC": "malloc",
                "PYTHONPATH": f"{_UNSEEN}:{env['PYTHONPATH']}",
                "PYTHONPYCACHEPREFIX": str(self.machine.work / "pycache"),
                "PYTHONDONTWRITEBYTECODE": "",
                "OPENBLAS_NUM_THREADS": "1",
            }
        return env

    def run(self, built: Built, names: list[str], launch: bool = False) -> Behaviour:
        is_python = built.recipe.language == "py"
        command = [str(self._driver)]
        if is_python:
            command = [self.machine.python, "-u", str(self._harness / "batch.py")]
        command += [str(built.path), str(self.machine.sm), str(int(launch))]
        root = Path(tempfile.mkdtemp(dir=built.path.parent))
        for name in names:
            prepare(root / name, INPUTS[name], KERNEL_INPUT)

        left, leaks_memory = names, False
        while left:
            jobs = [(str(root / name), str(int(INPUTS[name].debug))) for name in left]
            try:
                errors = subprocess.run(
                    [*command, *(word for job in jobs for word in job)],
                    env=self._environment(is_python, launch),
                    capture_output=True,
                    timeout=TIMEOUT_SECONDS,
                ).stderr.decode(errors="replace")
            except subprocess.TimeoutExpired:
                errors = "the program does not start in time"
            if not (root / left[0] / "stderr").exists():
                raise BrokenBuild(errors)
            leaks_memory |= bool(_LEAK.search(errors))
            left = [name for name in left if not (root / name / "stderr").exists()]
        runs = {name: read_run(root / name, INPUTS[name]) for name in names}
        shutil.rmtree(root)
        return Behaviour(runs, leaks_memory)
