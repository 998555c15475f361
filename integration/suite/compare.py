"""Runs a case before and after a rewrite, and lists what is wrong with it."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from pathlib import Path

from .cases import Case, Wake
from .harms import HARMS, Pair, reported_harms
from .inputs import Input, inputs_for, kernel_data
from .machine import Machine
from .outcome import Unsupported
from .programs import Observation, Program

COMPARED = ("status", "log", "code", "output", "result_type", "files")


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 300 else f"{text[:150]} ... {text[-150:]}"


def _differences(before: Observation, after: Observation) -> Iterator[str]:
    for name in COMPARED:
        old, new = getattr(before, name), getattr(after, name)
        if old != new:
            yield f"differs in {name}\n  before: {brief(old)}\n  after:  {brief(new)}"


def _faults(
    case: Case, given: Input, run: Observation, expected_output: bytes | None
) -> Iterator[str]:
    """What makes a run wrong, whatever it is compared with."""
    for harm in reported_harms(run):
        yield f"shows {harm}\n{run.errors[:3000]}"
    if run.status != (0 if given.compiles else 1):
        yield f"exits with {run.status}\n{run.errors[-2000:]}"
    for text in given.diagnostics:
        if text.encode() not in run.log:
            yield f"does not print '{text}'"
    if given.named_file and "kernel.cu" not in run.files:
        yield "deletes the caller's file"
    if given.compiles and not (run.code or case.needs_gpu):
        yield "produces no code"
    if given.compiles and run.output != expected_output:
        yield "computes something other than the CPU reference"


def _compare_on(
    case: Case, name: str, wake: Wake | None, programs: list[Program], launch: bool
) -> Iterator[str]:
    given = inputs_for(case.source_kind)[name]
    data, expected = kernel_data(f"{case.name} {name}")
    harm = HARMS[wake.harm] if wake else None
    # A harm that needs no GPU is shown by the test that launches nothing.
    shows_harm = case.needs_gpu or not launch
    sanitize = shows_harm and harm is not None and harm.needs_sanitizer

    after = programs[1].run(given, data, launch=launch, sanitize=sanitize)
    for fault in _faults(case, given, after, expected if launch else None):
        yield f"after {fault}"
    if harm and not shows_harm and (harm.is_fatal or harm.breaks_code):
        return
    before = programs[0].run(given, data, launch=launch, sanitize=sanitize)
    if not (harm and wake):
        for report in reported_harms(before):
            yield f"before shows {report}, which the case does not state"
        yield from _differences(before, after)
        return
    pair = Pair(before, after, wake.text.encode())
    if shows_harm and not harm.is_shown(pair):
        yield (
            f"before does not show {wake.harm}; it exits with {before.status} and "
            f"prints {brief(before.log)}\n{before.errors[:2000]}"
        )
    if not harm.is_fatal:
        yield from _differences(harm.without_trace(pair), after)


def complaints(machine: Machine, case: Case, after: str, launch: bool) -> list[str]:
    if launch and case.launches_with and not machine.has_module(case.launches_with):
        raise Unsupported(f"{case.launches_with} is not installed")
    with tempfile.TemporaryDirectory(dir=machine.work) as scratch:
        programs = [
            Program(machine, case, text, Path(scratch, side))
            for side, text in (("before", case.path.read_text()), ("after", after))
        ]
        if case.needs_gpu and not launch:
            return []
        return [
            f"{name}: {complaint}"
            for name, wake in case.runs.items()
            for complaint in _compare_on(case, name, wake, programs, launch)
        ]
