"""Builds a case with its harness, runs it and records what it did."""

from __future__ import annotations

import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .cases import STANDARDS, Case
from .inputs import Input
from .machine import Machine
from .outcome import Failure, run_tool

SANITIZE = ("-g", "-fsanitize=address", "-fno-omit-frame-pointer")
SHARED = ("-shared", "-fPIC")
LIBRARIES = ("nvrtc", "nvvm", "nvJitLink", "nvptxcompiler", "cuda-link")
HARNESS_UNITS = ("Harness", "Main", "Tripwires")
TRIPWIRES = (
    "malloc",
    "free",
    "nvrtcCompileProgram",
    "nvrtcGetPTX",
    "nvrtcDestroyProgram",
)
TIMEOUT_SECONDS = 300


@dataclass(frozen=True)
class Observation:
    status: int
    log: bytes
    code: bytes | None
    output: bytes | None
    result_type: bytes | None
    files: frozenset[str]
    #: Reports of sanitizers and of the harness; never compared.
    errors: str


def _compile(machine: Machine, output: Path, *arguments: str | Path) -> None:
    run_tool([machine.compiler, *machine.cuda.include_flags, *arguments, "-o", output])


def build_harness(machine: Machine) -> None:
    harness = machine.bundle / "harness"
    audit = harness / "Audit.cpp"
    _compile(machine, machine.work / "audit.so", *SHARED, "-Wl,--as-needed", audit)
    for unit in HARNESS_UNITS:
        output, source = machine.work / f"{unit}.o", harness / f"{unit}.cpp"
        _compile(machine, output, "-std=c++17", *SANITIZE, "-c", source)


def _build_native(machine: Machine, case: Case, source: Path) -> list[str]:
    program = source.with_name("program")
    flags = [*SANITIZE, *case.flags, STANDARDS[case.language]]
    if case.language == "c":
        flags += ["-xc", "-Werror=implicit-function-declaration"]
    flags += [f"-I{machine.bundle}/harness", str(source), "-xnone"]
    flags += [f"{machine.work}/{unit}.o" for unit in HARNESS_UNITS]
    flags += [f"-Wl,--wrap={name}" for name in TRIPWIRES]
    flags += [f"-L{folder}" for folder in machine.library_dirs]
    _compile(machine, program, *flags, *(f"-l{name}" for name in LIBRARIES))
    return [str(program)]


def _build_cython(machine: Machine, source: Path) -> None:
    query = "import sysconfig; print(sysconfig.get_path('include'))"
    headers = run_tool([machine.python, "-c", query]).strip()
    run_tool([machine.python, "-m", "cython", "-3", "--cplus", source])
    module, generated = source.with_suffix(".so"), source.with_suffix(".cpp")
    _compile(machine, module, *SHARED, f"-I{headers}", generated)


def sanitizer_preload(machine: Machine) -> str:
    def find(name: str) -> str:
        return run_tool([machine.compiler, f"-print-file-name={name}"]).strip()

    runtime = find("libasan.so")
    if not Path(runtime).is_absolute():
        raise Failure(f"{machine.compiler} does not find libasan.so")
    # The runtime looks up the C++ library's `throw` as soon as it is loaded.
    return f"{runtime} {find('libstdc++.so')}"


class Program:
    def __init__(self, machine: Machine, case: Case, text: str, folder: Path) -> None:
        self._machine = machine
        self._case = case
        self._folder = folder / case.language
        self._folder.mkdir(parents=True)
        source = self._folder / f"subject{case.path.suffix}"
        source.write_text(text)
        if case.is_native:
            self._command = _build_native(machine, case, source)
            return
        if case.language == "cython":
            _build_cython(machine, source)
        harness = machine.bundle / "harness/harness.py"
        self._command = [machine.python, "-B", str(harness), str(source)]

    def run(
        self, given: Input, data: bytes, *, launch: bool, sanitize: bool
    ) -> Observation:
        """C and C++ always have AddressSanitizer; `sanitize` adds it to Python."""
        # Before and after take turns in one folder, since LTO IR records its path.
        folder = self._folder.parents[1] / "run"
        folder.mkdir()
        terminator = "\0" * (given.terminated and self._case.source_kind == "ptx")
        (folder / "source").write_text(given.source + terminator)
        (folder / "input").write_bytes(data)
        if given.named_file:
            (folder / "kernel.cu").write_text(given.source)

        # The driver and the interpreter keep what they allocate.
        leaks = int(self._case.is_native and not launch)
        env = self._machine.environment() | {
            "TMPDIR": str(folder),
            # The driver maps memory into the shadow gap.
            "ASAN_OPTIONS": f"protect_shadow_gap=0:detect_leaks={leaks}",
            # Reports are judged by their text. At exit, the stack's pointers are stale.
            "LSAN_OPTIONS": "exitcode=0:use_stacks=0:use_registers=0",
        }
        if not launch:
            env["LD_AUDIT"] = str(self._machine.work / "audit.so")
        if sanitize and not self._case.is_native:
            env["LD_PRELOAD"] = sanitizer_preload(self._machine)
            env["PYTHONMALLOC"] = "malloc"
        arguments = [self._machine.sm, int(launch), int(given.debug)]
        done = subprocess.run(
            [*self._command, *map(str, arguments), *self._case.options],
            cwd=folder,
            env=env,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )

        files = {path.name: path.read_bytes() for path in folder.iterdir()}
        shutil.rmtree(folder)
        return Observation(
            status=done.returncode,
            log=done.stdout,
            code=files.pop("code", None),
            output=files.pop("output", None),
            result_type=files.pop("result-type", None),
            files=frozenset(files),
            errors=done.stderr.decode(errors="replace"),
        )
