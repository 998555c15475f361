"""Has the tool fix the programs, and launches both versions of each."""

from __future__ import annotations

import ast
import json
from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from suite.bundle import diff
from suite.machine import Machine
from suite.outcome import run_tool

from ..harms import Harm, Kind
from ..oracle import comments
from ..tool import Rewrite, fix
from .programs import FLOATING, INTEGER, INTERFACES, Program, draw

#: Starting an interface takes longer than a launch, so programs share a process.
BATCH = 16
Result = dict[str, Any]


@dataclass
class Trial:
    program: Program
    rewrite: Rewrite
    harms: list[Harm] = field(default_factory=list)
    by_tool: bool = True
    launched: bool = False
    invalid: str = ""

    @property
    def is_rewritten(self) -> bool:
        return self.rewrite.text != self.program.text

    @property
    def complaint(self) -> str:
        lines = [f"{harm.kind.value}: {harm.detail}" for harm in self.harms]
        if self.invalid:
            lines = [f"invalid program: {self.invalid}"]
        text = self.program.text
        return "\n".join([*lines, text, diff(text, self.rewrite.text)]) if lines else ""


class _Unwrap(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        name = getattr(node.func, "attr", None)
        return node.args[0] if name in (FLOATING | INTEGER).values() else node


def _harms_in_text(before: str, after: str) -> Iterator[Harm]:
    if lost := comments(before, "py") - comments(after, "py"):
        yield Harm(Kind.LOST_COMMENT, ", ".join(lost))
    try:
        unwrapped = _Unwrap().visit(ast.parse(after))
    except SyntaxError as error:
        yield Harm(Kind.BROKEN_BUILD, str(error))
        return
    if ast.dump(unwrapped) != ast.dump(ast.parse(before)):
        yield Harm(Kind.CHANGED_RESULT, "the fix does more than wrap a number")


def _judge(trial: Trial, before: Result, after: Result) -> None:
    reference = trial.program.reference
    if "error" in before and not before["error"].startswith("TypeError: invalid type"):
        trial.invalid = before["error"]
    elif before.get("read") == reference and not trial.program.works_by_chance:
        trial.invalid = "the faulty program works"
    elif "error" in after:
        trial.harms.append(Harm(Kind.CRASH, after["error"]))
    elif after["read"] != reference:
        trial.harms.append(
            Harm(Kind.CHANGED_LAUNCH, f"{after['read']}, not {reference}")
        )
    elif trial.by_tool and before.get("seen", after["seen"]) != after["seen"]:
        trial.harms.append(Harm(Kind.CHANGED_RESULT, f"{before} became {after}"))
    trial.launched = True


def _launch(machine: Machine, batch: list[Trial]) -> None:
    paths = {}
    for trial in batch:
        stem = trial.program.number
        paths[stem] = [f"numbers-{stem}-{side}.py" for side in ("before", "after")]
        texts = (trial.program.text, trial.rewrite.text)
        for name, text in zip(paths[stem], texts, strict=True):
            (machine.work / name).write_text(text)
    command = [machine.python, "-B", str(machine.bundle / "harness/numbers_batch.py")]
    command += [name for pair in paths.values() for name in pair]
    results = json.loads(run_tool(command, cwd=machine.work, env=machine.environment()))
    for trial, (before, after) in zip(batch, paths.values(), strict=True):
        _judge(trial, results[before], results[after])


def try_numbers(
    machine: Machine, tool: Path | None, seed: int, count: int, pool: Executor
) -> list[Trial]:
    """Without a tool, the programs that were mended by hand stand in for its work."""

    def rewrite(number: int) -> Trial:
        program = draw(seed, number)
        if not tool:
            for text in (program.text, program.mended):
                ast.parse(text)
            return Trial(program, Rewrite(program.mended), by_tool=False)
        folder = machine.work / f"numbers-{number}"
        fixed = fix(tool, "program.py", program.text, folder, [])
        harms = [*fixed.harms, *_harms_in_text(program.text, fixed.text)]
        return Trial(program, fixed, harms)

    return list(pool.map(rewrite, range(count)))


def launch_numbers(machine: Machine, trials: list[Trial], pool: Executor) -> None:
    batches = []
    for name in INTERFACES:
        due = [t for t in trials if t.is_rewritten and t.program.interface == name]
        if machine.has_module(name):
            batches += [due[at : at + BATCH] for at in range(0, len(due), BATCH)]
        elif due:
            print(f"{name} is not installed: {len(due)} programs are not launched")
    list(pool.map(lambda batch: _launch(machine, batch), batches))


def summarize_numbers(trials: list[Trial]) -> None:
    print(f"\n{'Python numbers':20} programs rewritten launched harmed")
    groups = {
        name: [trial for trial in trials if trial.program.interface == name]
        for name in INTERFACES
    }
    groups["with a hazard"] = [trial for trial in trials if trial.program.is_hazard]
    for name, chosen in groups.items():
        rewritten = sum(trial.is_rewritten for trial in chosen)
        launched = sum(trial.launched for trial in chosen)
        harmed = sum(bool(trial.complaint) for trial in chosen)
        print(f"{name:20}{len(chosen):9}{rewritten:10}{launched:9}{harmed:7}")
