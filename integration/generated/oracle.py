"""Decides whether a rewrite did harm.

A rewrite must do what the faulty program did. The one exception is what a fault
`mends`, and there it must do exactly what the program does with that fault mended
by the generator. Where the faulty program dies, the mended one is the measure.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from pathlib import Path

from suite.compare import brief

from .bench import KERNEL_OUTPUT, Behaviour, Bench, BrokenBuild, Built
from .harms import Harm, Kind
from .pieces import Piece
from .recipes import Recipe, render
from .runs import Run

COMPARED = {
    "printed": Kind.CHANGED_OUTPUT,
    "code": Kind.CHANGED_RESULT,
    "result_type": Kind.CHANGED_RESULT,
    "files": Kind.CHANGED_FILES,
    "shared_byte": Kind.SHARED_BYTE,
}
LAUNCHED_INPUTS = ["clean", "warning"]
_STRING = r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""


class InvalidProgram(Exception):
    """The generator is at fault, not the tool."""


def comments(text: str, language: str) -> Counter[str]:
    comment = "#.*" if language == "py" else r"//.*|/\*(?s:.*?)\*/"
    found = re.findall(f"{_STRING}|({comment})", text)
    # Two comments that end up on one line are both still there.
    parts = (part for text in found for part in re.split(r"#|//|/\*|\*/", text))
    return Counter(filter(None, map(str.strip, parts)))


def _without_lengths(run: Run, input_name: str) -> Run:
    """Drops what shows how much room a buffer has, which a mending may choose."""
    output, errors = re.sub(rb"length=.*\n", b"", run.printed[0]), run.printed[1]
    if not input_name.startswith("long-"):
        return replace(run, printed=(output, errors))
    printed = (output.replace(b"\0", b""), errors.replace(b"\0", b""))
    return replace(run, printed=printed, code=run.code and run.code.rstrip(b"\0"))


class Oracle:
    def __init__(self, bench: Bench, recipe: Recipe, folder: Path) -> None:
        self._bench, self._recipe, self._folder = bench, recipe, folder
        self.text = render(recipe)
        self._twins: dict[tuple[str, ...], Behaviour] = {}
        self._rewrite: Built | None = None

    def _build(self, name: str, text: str, strict: bool) -> Built:
        try:
            return self._bench.build(self._recipe, text, self._folder / name, strict)
        except BrokenBuild as error:
            raise InvalidProgram(f"{name} does not build: {error}") from None

    def _run(self, built: Built) -> Behaviour:
        try:
            return self._bench.run(built, self._recipe.inputs)
        except BrokenBuild as error:
            raise InvalidProgram(f"does not start: {error}") from None

    @cached_property
    def _original(self) -> Built:
        return self._build("original", self.text, strict=True)

    @cached_property
    def _before(self) -> Behaviour:
        return self._run(self._original)

    def _twin(self, faults: tuple[Piece, ...]) -> Behaviour:
        """How the program behaves with these faults mended."""
        names = tuple(fault.name for fault in faults)
        if names not in self._twins:
            text = render(self._recipe, names)
            self._twins[names] = self._run(self._build("+".join(names), text, False))
        return self._twins[names]

    def _mendings(self) -> Iterator[tuple[Piece, ...]]:
        """The tool may mend any of the faults, and most often mends all."""
        faults = self._recipe.faults
        for count in range(len(faults), 0, -1):
            yield from combinations(faults, count)

    def validate(self) -> None:
        """The program builds, and has no fault but those that were planted."""
        twin = self._twin(tuple(self._recipe.faults))
        if self._before.leaks_memory or twin.leaks_memory:
            raise InvalidProgram("leaks memory")
        for name, run in twin.runs.items():
            if run.death or run.shared_byte:
                raise InvalidProgram(f"mended, on {name}: {run.death or 'shared byte'}")

    def _differences(self, name: str, after: Run) -> Iterator[Harm]:
        before = self._before.runs[name]
        if before.death:
            after = _without_lengths(after, name)
        for aspect, kind in COMPARED.items():
            value, expected = getattr(after, aspect), getattr(before, aspect)
            if not before.death and value == expected:
                continue
            for faults in self._mendings():
                if before.death or any(aspect in f.mends.split() for f in faults):
                    twin = self._twin(faults).runs[name]
                    twin = _without_lengths(twin, name) if before.death else twin
                    if not twin.death and value == getattr(twin, aspect):
                        break
                    if before.death and not twin.death:
                        expected = getattr(twin, aspect)
            else:
                yield Harm(kind, f"on {name}: {brief(expected)} became {brief(value)}")

    def _run_harms(self, name: str, after: Run, silenced: set[str]) -> Iterator[Harm]:
        before = self._before.runs[name]
        if after.death:
            if not before.death:
                is_report = after.death.startswith("AddressSanitizer")
                kind = Kind.MEMORY_ERROR if is_report else Kind.CRASH
                yield Harm(kind, f"on {name}: {after.death}")
            elif all(fault.check in silenced for fault in self._recipe.faults):
                self.validate()
                yield Harm(Kind.HIDDEN_FAULT, f"on {name}, still: {after.death}")
            return
        yield from self._differences(name, after)
        if before.death:
            self.validate()
            before = self._twin(tuple(self._recipe.faults)).runs[name]
        if after.refused_destroys > before.refused_destroys:
            yield Harm(Kind.CHANGED_DESTROYS, f"on {name}: a destroy is refused")
        if not 0 <= after.live_programs <= before.live_programs:
            yield Harm(Kind.CHANGED_DESTROYS, f"on {name}: {after.live_programs} live")
        elif after.live_programs and "handle-leak" in silenced:
            yield Harm(Kind.HIDDEN_FAULT, f"on {name}: the program still leaks")
        if after.shared_byte and "aliased-buffer" in silenced:
            yield Harm(Kind.HIDDEN_FAULT, f"on {name}: a shared byte still changes")

    def harms(self, text: str, silenced: set[str]) -> Iterator[Harm]:
        """`silenced` are the checks that no longer report the rewritten text."""
        language = self._recipe.language
        if lost := comments(self.text, language) - comments(text, language):
            yield Harm(Kind.LOST_COMMENT, ", ".join(lost))
        if "NOLINT" in text:
            yield Harm(Kind.HIDDEN_FAULT, "the finding is suppressed")
        old_warnings = self._original.warnings
        try:
            self._rewrite = self._bench.build(
                self._recipe, text, self._folder / "after"
            )
            after = self._bench.run(self._rewrite, self._recipe.inputs)
        except BrokenBuild as error:
            yield Harm(Kind.BROKEN_BUILD, str(error))
            return
        if added := self._rewrite.warnings - old_warnings:
            yield Harm(Kind.NEW_WARNING, ", ".join(added))
        if after.leaks_memory:
            self.validate()
            yield Harm(Kind.MEMORY_LEAK, "a block is never freed")
        for name, run in after.runs.items():
            yield from self._run_harms(name, run, silenced)

    @property
    def can_launch(self) -> bool:
        """Whether the faulty program gets as far as code that is safe to load."""
        runs = [self._before.runs[name] for name in LAUNCHED_INPUTS]
        is_whole = "breaks-code" not in self._recipe.traits
        return is_whole and all(run.code and not run.death for run in runs)

    def launch(self) -> list[Harm] | None:
        """Launches both versions; None if the faulty one's kernel does not work."""
        assert self._rewrite
        before = self._bench.run(self._original, LAUNCHED_INPUTS, launch=True)
        if any(run.output != KERNEL_OUTPUT for run in before.runs.values()):
            return None
        after = self._bench.run(self._rewrite, LAUNCHED_INPUTS, launch=True)
        return [
            Harm(Kind.CHANGED_LAUNCH, f"on {name}: {run.death or 'another output'}")
            for name, run in after.runs.items()
            if run.death or run.output != KERNEL_OUTPUT
        ]
