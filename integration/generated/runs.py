"""What one run of a generated program did, read from the folder that it ran in."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

from suite.inputs import Input

_AUDIT = re.compile(rb"program (created|destroyed)\n|(creation|destroy) refused\n")


@dataclass(frozen=True)
class Run:
    #: Why the program did not get to its proper end, if it did not.
    death: str | None
    #: Standard output and standard error.
    printed: tuple[bytes, bytes]
    code: bytes | None
    result_type: bytes | None
    files: dict[str, bytes]
    shared_byte: bool
    #: What the kernel computed, after a launch.
    output: bytes | None
    live_programs: int
    refused_destroys: int


def prepare(folder: Path, given: Input, data: bytes) -> None:
    folder.mkdir(parents=True)
    (folder / "source").write_text(given.source)
    (folder / "input").write_bytes(data)
    if given.named_file:
        (folder / "kernel.cu").write_text(given.source)


def _death(status: bytes | None, errors: bytes, given: Input) -> str | None:
    text = errors.decode(errors="replace").strip()
    if report := re.search(r"AddressSanitizer: [\w-]+", text):
        return report[0]
    last_line = text.rpartition("\n")[2]
    if status is None:
        return f"ends early: {last_line}"
    if int(status) != (0 if given.compiles else 1):
        return f"gives status {int(status)}: {last_line}"
    return None


def read_run(folder: Path, given: Input) -> Run:
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    del files["source"], files["input"]
    errors = files.pop("stderr")
    own_errors = _AUDIT.sub(b"", errors)
    return Run(
        death=_death(files.pop("status", None), own_errors, given),
        printed=(files.pop("stdout"), own_errors),
        code=files.pop("code", None),
        result_type=files.pop("result-type", None),
        shared_byte=files.pop("shared-byte", None) is not None,
        output=files.pop("output", None),
        files={re.sub("^tmp.*", "tmp", name): data for name, data in files.items()},
        live_programs=errors.count(b"program created\n")
        - errors.count(b"program destroyed\n"),
        refused_destroys=errors.count(b"destroy refused\n"),
    )
