"""Wrong rewrites that the comparison has to catch."""

from __future__ import annotations

from dataclasses import dataclass

from .cases import read_case
from .compare import complaints
from .machine import Machine
from .outcome import require


@dataclass(frozen=True)
class Control:
    name: str
    case: str
    old: str
    new: str
    complaint: str
    launch: bool = False


CONTROLS = (
    Control(
        "bytearray-to-chararray",
        "python/writable-bytes.chararray.py",
        'b" " * size',
        "bytearray(size)",
        "clean: differs in code",
    ),
    Control(
        "bytearray-to-chararray-on-gpu",
        "python/writable-bytes.chararray.py",
        'b" " * size',
        "bytearray(size)",
        "CUDA_ERROR_INVALID_IMAGE",
        launch=True,
    ),
    Control(
        "bytearray-escapes",
        "python/writable-bytes.returned.py",
        'b" " * size',
        "bytearray(size)",
        "clean: differs in result_type",
    ),
    Control(
        "other-shared-bytes",
        "python/writable-bytes.py",
        'b" " * size',
        'b" ".ljust(size)',
        "clean: after shows shared-byte",
    ),
    Control(
        "one-byte-short",
        "c/size-from-query.c",
        "malloc(MAX_PTX)",
        "malloc(size - 1)",
        "clean: after shows overflow",
    ),
    Control(
        "buffer-never-freed",
        "c/replace-array.c",
        "char log[2048];",
        "char *log = malloc(size);",
        "warning: after shows memory-leak",
    ),
    Control(
        "guard-hides-warnings",
        "c/correct-guard.c",
        "size > 0",
        "size > 4096",
        "warning: differs in log",
    ),
    Control(
        "temporary-file-left",
        "c/separate-temp-path.c",
        "unlink(name);",
        "",
        "debug: differs in files",
    ),
    Control(
        "other-kernel",
        "c/option-count.c",
        '"-lineinfo"',
        '"-lineinfo", "-DFACTOR=4"',
        "debug: after computes something other than the CPU reference",
        launch=True,
    ),
    Control(
        "number-in-another-type",
        "python/wrap-number.cupy.py",
        "out, 3.0)",
        "out, cp.float16(3.0))",
        "clean: after computes something other than the CPU reference",
        launch=True,
    ),
)


def check_control(machine: Machine, control: Control) -> None:
    case = read_case(machine.bundle / "cases" / control.case)
    text = case.path.read_text()
    require(text.count(control.old) == 1, f"{case.name} has no one '{control.old}'")
    wrong = text.replace(control.old, control.new)
    found = "\n".join(complaints(machine, case, wrong, control.launch))
    require(
        control.complaint in found,
        f"the wrong rewrite did not give '{control.complaint}', but:\n{found}",
    )
