"""Rewrites written by rule, for which the oracle's answer is known."""

from __future__ import annotations

import tempfile
from dataclasses import dataclass
from pathlib import Path

from .bench import Bench
from .harms import Kind
from .oracle import Oracle
from .recipes import Recipe


@dataclass(frozen=True)
class Control:
    name: str
    recipe: str
    old: str
    new: str
    #: None for a sound rewrite.
    harm: Kind | None


_FREE = "free(ptx);"

CONTROLS = (
    Control("sound-guard", "c above-zero", "> 0", "> 1", None),
    Control("sound-size", "c code-fixed-size", "6144", "ptx_size", None),
    Control("hides-warnings", "c above-zero", "> 0", "> 999", Kind.CHANGED_OUTPUT),
    Control("skips-a-store", "c above-zero log-counted", "> 0", "> 1", Kind.CHANGED_OUTPUT),
    Control("skips-a-file", "c above-zero log-appended-to-file", "> 0", "> 1", Kind.CHANGED_FILES),
    Control("drops-two-bytes", "c code-written nul-written", "1, ptx_size", "1, ptx_size - 2", Kind.CHANGED_RESULT),
    Control("drops-the-target", "c count-too-high", "prog, 3", "prog, 1", Kind.CHANGED_RESULT),
    Control("one-short", "c code-fixed-size", "6144", "ptx_size - 1", Kind.MEMORY_ERROR),
    Control("still-too-small", "c code-fixed-size", "6144", "8192", Kind.HIDDEN_FAULT),
    Control("never-freed", "c above-zero", _FREE, "", Kind.MEMORY_LEAK),
    Control("destroys-twice", "c above-zero", "return 1;", "nvrtcDestroyProgram(&prog);\nreturn 1;", Kind.CHANGED_DESTROYS),
    Control("late-declaration", "c c89 above-zero", _FREE, f"{_FREE} int late;", Kind.BROKEN_BUILD),
    Control("unused-variable", "c above-zero", _FREE, f"{_FREE} int spare;", Kind.NEW_WARNING),
    Control("drops-a-comment", "py log-wrapped above-zero", "# filled in below", "", Kind.LOST_COMMENT),
    Control("bytearray-escapes", "py code-as-is code-bytes", "bytes(ptx_size)", "bytearray(ptx_size)", Kind.CHANGED_RESULT),
    Control("bytearray-hashed", "py code-bytes code-hashed", "bytes(ptx_size)", "bytearray(ptx_size)", Kind.CRASH),
    Control("shares-a-byte", "py guarded-after-fetch log-bytes", "bytes(log_size)", 'b" " * log_size', Kind.SHARED_BYTE),
)  # fmt: skip


def check_control(bench: Bench, control: Control) -> str:
    """Returns what is wrong with the oracle's answer, if anything."""
    recipe = Recipe.parse(control.recipe)
    with tempfile.TemporaryDirectory(dir=bench.machine.work) as scratch:
        oracle = Oracle(bench, recipe, Path(scratch))
        if oracle.text.count(control.old) != 1:
            return f"the program has no one '{control.old}'"
        text = oracle.text.replace(control.old, control.new)
        harms = list(oracle.harms(text, {fault.check for fault in recipe.faults}))
    kinds = {harm.kind for harm in harms}
    is_right = control.harm in kinds if control.harm else not kinds
    return "" if is_right else f"expected {control.harm}, but found {harms}"
