"""Tells what the trials found."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from suite.bundle import diff

from .draw import has_hazard
from .harms import Kind
from .trial import Verdict


def complaint(verdict: Verdict) -> str:
    """The first harm of each kind, one to a line."""
    if verdict.invalid:
        return f"invalid program: {verdict.invalid}"
    first = {harm.kind: harm for harm in reversed(verdict.harms)}
    return "\n".join(f"{kind.value}: {harm.detail}" for kind, harm in first.items())


def describe(verdict: Verdict) -> str:
    recipe = verdict.recipe
    flags = " ".join([*recipe.flags, *recipe.unseen_flags])
    parts = [f"=== --recipe '{recipe}'", complaint(verdict), flags, verdict.before]
    return "\n".join(filter(None, [*parts, diff(verdict.before, verdict.after)]))


def _table(verdicts: list[Verdict], groups: Callable[[Verdict], list[str]]) -> None:
    for name in sorted({name for verdict in verdicts for name in groups(verdict)}):
        own = [verdict for verdict in verdicts if name in groups(verdict)]
        rewritten = sum(verdict.after != verdict.before for verdict in own)
        harmed = sum(bool(verdict.harms) for verdict in own)
        print(f"{name:20}{len(own):9}{rewritten:10}{harmed:7}")


def summarize(verdicts: list[Verdict]) -> None:
    print(f"\n{'':20} programs rewritten harmed")
    _table(verdicts, lambda v: [fault.check for fault in v.recipe.faults])
    _table(verdicts, lambda v: [f"in {v.recipe.language}"])
    _table(verdicts, lambda v: ["with a hazard"] * has_hazard(v.recipe))
    print(f"\nprograms  {len(verdicts)}")
    print(f"invalid   {sum(bool(verdict.invalid) for verdict in verdicts)}")
    print(f"rewritten {sum(verdict.after != verdict.before for verdict in verdicts)}")
    print(f"launched  {sum(verdict.launched for verdict in verdicts)}")
    print(f"harmed    {sum(bool(verdict.harms) for verdict in verdicts)}")
    counts = Counter(kind for verdict in verdicts for kind in verdict.kinds)
    for kind in filter(counts.__contains__, Kind):
        print(f"  {counts[kind]:5} {kind.value}")


def write_xunit(path: Path, failures: dict[str, str]) -> None:
    """`failures` has every test, with an empty text for one that passed."""
    suite = ElementTree.Element("testsuite", name="generated")
    for name, failure in failures.items():
        case = ElementTree.SubElement(suite, "testcase", name=name)
        if failure:
            ElementTree.SubElement(case, "failure").text = failure
    ElementTree.ElementTree(suite).write(path)
