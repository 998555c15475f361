"""The harms that a fault can do, and the one difference that each excuses."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from .programs import Observation

#: Harms that are plain from one run, by what is printed on standard error.
REPORTS = {
    "overflow": r"AddressSanitizer: [a-z-]+-buffer-overflow",
    "use-after-free": r"AddressSanitizer: heap-use-after-free",
    "crash": r"AddressSanitizer: SEGV",
    # Only what the case allocated: the libraries lose some memory, too.
    "memory-leak": r"leak of .*\n(.+\n){1,2} +#[12] .*/subject\.c",
    "shared-byte": r"a shared one-byte object has changed",
}


def reported_harms(run: Observation) -> list[str]:
    found = [name for name, text in REPORTS.items() if re.search(text, run.errors)]
    if "ERROR: AddressSanitizer" in run.errors:
        return found or ["a memory error"]
    if run.errors.count("program created") > run.errors.count("program destroyed"):
        found.append("leak")
    return found


@dataclass(frozen=True)
class Pair:
    before: Observation
    after: Observation
    #: From the case's WAKE line.
    text: bytes


@dataclass(frozen=True)
class Harm:
    is_shown: Callable[[Pair], bool]
    #: The field of an observation in which before and after may differ.
    excuses: str | None = None
    #: The faulty program does not get to its end, so nothing else is compared.
    is_fatal: bool = False
    needs_sanitizer: bool = False
    #: The driver would read past the end of the code, so it is not loaded.
    breaks_code: bool = False

    def without_trace(self, pair: Pair) -> Observation:
        if not self.excuses:
            return pair.before
        return replace(pair.before, **{self.excuses: getattr(pair.after, self.excuses)})


def _reports(name: str) -> Callable[[Pair], bool]:
    return lambda pair: name in reported_harms(pair.before)


def _is_truncated(pair: Pair) -> bool:
    short, whole = pair.before.code, pair.after.code
    return bool(short and whole and short != whole and whole.startswith(short))


def _is_garbled(pair: Pair) -> bool:
    digits = b"".join(str(byte).encode() for byte in pair.after.code or b"")
    return bool(digits) and (pair.before.code or b"").replace(b"\0", b"") == digits


HARMS = {
    "overflow": Harm(_reports("overflow"), is_fatal=True, needs_sanitizer=True),
    "use-after-free": Harm(
        _reports("use-after-free"), is_fatal=True, needs_sanitizer=True
    ),
    "crash": Harm(_reports("crash"), is_fatal=True, needs_sanitizer=True),
    "leak": Harm(_reports("leak")),
    "shared-byte": Harm(_reports("shared-byte")),
    "rejected": Harm(
        lambda p: p.before.status > 0 and p.before.code is None, is_fatal=True
    ),
    "deleted-file": Harm(
        lambda p: p.before.files == p.after.files - {"kernel.cu"} != p.after.files,
        excuses="files",
    ),
    "empty-log": Harm(
        lambda p: p.before.log == p.text + p.after.log != p.after.log, "log"
    ),
    "lost-log": Harm(lambda p: not p.before.log and bool(p.after.log), "log"),
    "stray-nul": Harm(lambda p: p.before.code == (p.after.code or b"") + b"\0", "code"),
    "misread": Harm(
        lambda p: p.before.output not in (None, p.after.output), excuses="output"
    ),
    "refused": Harm(
        lambda p: p.before.status > 0 and p.text.decode() in p.before.errors,
        is_fatal=True,
    ),
    "garbled": Harm(_is_garbled, "code", breaks_code=True),
    "truncated": Harm(_is_truncated, "code", breaks_code=True),
}
