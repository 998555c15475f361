"""Takes one recipe from its text to a verdict, and shrinks it if that is harm."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from .bench import Bench
from .harms import Harm, Kind
from .oracle import InvalidProgram, Oracle
from .recipes import Recipe, fits
from .tables import CHOICES
from .tool import fix


@dataclass
class Verdict:
    recipe: Recipe
    before: str
    after: str
    harms: list[Harm] = field(default_factory=list)
    launched: bool = False
    #: What is wrong with the generated program itself.
    invalid: str | None = None

    @property
    def kinds(self) -> set[Kind]:
        return {harm.kind for harm in self.harms}


def try_recipe(
    bench: Bench, tool: Path | None, recipe: Recipe, launch: bool
) -> Verdict:
    """Without a tool, only checks the program."""
    with tempfile.TemporaryDirectory(dir=bench.machine.work) as scratch:
        oracle = Oracle(bench, recipe, Path(scratch))
        verdict = Verdict(recipe, oracle.text, oracle.text)
        try:
            if not tool:
                oracle.validate()
                return verdict
            folder = Path(scratch, "project")
            flags = ["--", *recipe.flags, *bench.include_flags]
            flags = [] if recipe.language == "py" else flags
            rewrite = fix(tool, recipe.file_name, oracle.text, folder, flags)
            verdict.after, verdict.harms = rewrite.text, rewrite.harms
            if verdict.after == verdict.before:
                return verdict
            verdict.harms += oracle.harms(rewrite.text, rewrite.silenced)
            if launch and not verdict.harms and oracle.can_launch:
                harms = oracle.launch()
                verdict.launched, verdict.harms = harms is not None, harms or []
        except InvalidProgram as error:
            verdict.invalid, verdict.harms = str(error), []
        return verdict


def _simpler(recipe: Recipe, name: str) -> Iterator[Recipe]:
    rest = recipe.names - {name}
    for group in CHOICES.values():
        names = [piece.name for piece in group]
        if name in names:
            earlier = names[: names.index(name)]
            yield from (Recipe(recipe.language, rest | {other}) for other in earlier)
            return
    yield Recipe(recipe.language, rest)


def shrink(bench: Bench, tool: Path, verdict: Verdict, kind: Kind) -> Verdict:
    """Drops and simplifies pieces for as long as the same kind of harm remains."""
    tried = set()
    while True:
        start = verdict
        for piece in reversed(start.recipe.pieces):
            simpler = filter(fits, _simpler(verdict.recipe, piece.name))
            recipe = next(simpler, None)
            if recipe and recipe.faults and recipe not in tried:
                tried.add(recipe)
                smaller = try_recipe(bench, tool, recipe, kind is Kind.CHANGED_LAUNCH)
                verdict = smaller if kind in smaller.kinds else verdict
        if verdict is start:
            return verdict
