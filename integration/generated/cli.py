"""Generates faulty programs, has the tool fix them, and runs both versions.

Exits with 1 if a fix does harm, if fewer programs are rewritten or launched than
asked for, or if a program or a control shows a mistake in these tests themselves.
"""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path

from suite.bundle import SUITE
from suite.cli import install_cuda
from suite.machine import Cuda, Machine, find_gpu
from suite.outcome import Failure, require

from .bench import Bench
from .controls import CONTROLS, check_control
from .draw import draw
from .harms import Kind
from .numbers.trial import launch_numbers, summarize_numbers, try_numbers
from .recipes import Recipe, Unfit, render
from .report import complaint, describe, summarize, write_xunit
from .trial import Verdict, shrink, try_recipe


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="integration/run-generated",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("--tool", metavar="PATH", default=str(SUITE.parent / "build/bin/cujit-tidy"))
    add("--seed", type=int, default=1, help="default: 1")
    add("--count", type=int, default=2000, help="how many programs (default: 2000)")
    add(
        "--numbers",
        metavar="N",
        type=int,
        help="how many more that pass a Python number to a kernel, all launched "
        "with --launch (default: an eighth of --count)",
    )
    add("-j", metavar="N", type=int, default=os.cpu_count(), help="default: each core")
    add("--launch", metavar="N", type=int, default=0, help="launch N on the GPU")
    add(
        "--min-rewritten",
        metavar="SHARE",
        type=float,
        default=0.5,
        help="fail if the tool rewrites a smaller share (default: 0.5)",
    )
    add("--shrink", metavar="N", type=int, default=8, help="shrink N (default: 8)")
    add("--save", metavar="FILE", type=Path, help="write every failure, in full")
    add("--recipe", action="append", help="try and show only this program")
    add("--validate", action="store_true", help="check the programs, with no tool")
    add("--xunit-xml-output", metavar="FILE", type=Path)
    add("--cuda", metavar="DIR", type=Path, help="default: scripts/install-cuda's")
    add("--python", metavar="PATH", help="the interpreter with the bindings")
    args = parser.parse_args()
    if args.count < 1 or args.j < 1:
        parser.error("--count and -j must be positive")
    if args.numbers is None:
        args.numbers = 0 if args.recipe else args.count // 8
    return args


def find_machine(args: argparse.Namespace, work: Path) -> Machine:
    installed = {} if args.cuda and args.python else install_cuda()
    cuda = Cuda.at(args.cuda or Path(installed["CUDA_HOME"]))
    python = shutil.which(args.python or installed["CUDA_PYTHON"])
    require(python, f"{args.python} is not a program")
    gpu = find_gpu()
    require(gpu or not args.launch, "--launch: the CUDA driver finds no GPU")
    compiler = os.environ.get("CXX", "c++")
    return Machine(SUITE, work, compiler, os.path.abspath(str(python)), cuda, gpu)


def try_all(
    args: argparse.Namespace, bench: Bench, tool: Path | None, pool: Executor
) -> list[Verdict]:
    count = len(args.recipe) if args.recipe else args.count
    launched: list[int] = []
    start = time.monotonic()

    def try_number(number: int) -> Verdict:
        recipe = args.recipe[number] if args.recipe else draw(args.seed, number)
        # Launches wait for each other, so they are spread over most of the run.
        due = min(args.launch, 1 + 1.5 * args.launch * number / count)
        verdict = try_recipe(bench, tool, recipe, len(launched) < due)
        if verdict.launched:
            launched.append(number)
        return verdict

    verdicts = []
    for number, verdict in enumerate(pool.map(try_number, range(count))):
        verdicts.append(verdict)
        if args.recipe:
            print(describe(verdict))
        elif problem := complaint(verdict):
            print(f"{number}: '{verdict.recipe}': {problem.splitlines()[0][:120]}")
        if number % 250 == 249:
            print(f"{number + 1} programs in {time.monotonic() - start:.0f} s")
    return verdicts


def most_unlike(verdicts: list[Verdict]) -> list[tuple[Verdict, Kind]]:
    """One for each kind of harm and fault, the first of every kind leading."""
    examples = {
        (kind, verdict.recipe.faults[0].name): verdict
        for verdict in sorted(verdicts, key=lambda v: -len(v.recipe.names))
        for kind in sorted(verdict.kinds, key=str)
    }
    seen: Counter[Kind] = Counter()
    ranked = []
    for (kind, _), verdict in examples.items():
        seen[kind] += 1
        ranked.append((seen[kind], verdict, kind))
    return [(verdict, kind) for _, verdict, kind in sorted(ranked, key=lambda r: r[0])]


def shortfalls(args: argparse.Namespace, verdicts: list[Verdict]) -> dict[str, str]:
    rewritten = sum(verdict.after != verdict.before for verdict in verdicts)
    launched = sum(verdict.launched for verdict in verdicts)
    too_few = rewritten < args.min_rewritten * len(verdicts) and not args.recipe
    tests = {"rewritten": f"only {rewritten} programs were rewritten" * too_few}
    if args.launch:
        tests["launched"] = f"only {launched} were launched" * (launched < args.launch)
    return tests


def number_tests(
    args: argparse.Namespace, machine: Machine, tool: Path | None
) -> dict[str, str]:
    with ThreadPoolExecutor(args.j) as pool:
        trials = try_numbers(machine, tool, args.seed, args.numbers, pool)
        if args.launch:
            launch_numbers(machine, trials, pool)
    summarize_numbers(trials)
    tests = {
        f"number {t.program.number}: {t.program.description}": t.complaint
        for t in trials
    }
    plain = [trial.is_rewritten for trial in trials if not trial.program.is_hazard]
    too_few = sum(plain) < args.min_rewritten * len(plain)
    tests["numbers rewritten"] = f"only {sum(plain)} were rewritten" * too_few
    if args.launch:
        left = sum(trial.is_rewritten and not trial.launched for trial in trials)
        tests["numbers launched"] = f"{left} were not launched" * bool(left)
    return tests


def run(args: argparse.Namespace, work: Path) -> int:
    found = shutil.which(args.tool)
    require(
        found or args.validate, f"{args.tool} is not a program; name one with --tool"
    )
    tool = Path(found).resolve() if found and not args.validate else None
    args.recipe = [Recipe.parse(text) for text in args.recipe or []]
    for recipe in args.recipe:
        render(recipe)
    bench = Bench(find_machine(args, work))

    pool = ThreadPoolExecutor(args.j)
    try:
        controls = () if args.recipe else CONTROLS
        answers = pool.map(lambda control: check_control(bench, control), controls)
        verdicts = try_all(args, bench, tool, pool)
        own = {f"control/{c.name}": a for c, a in zip(controls, answers, strict=True)}
        shrunk = []
        if tool and not args.recipe:
            chosen = most_unlike(verdicts)[: args.shrink]
            smallest = pool.map(lambda pair: shrink(bench, tool, *pair), chosen)
            shrunk = list({verdict.recipe: verdict for verdict in smallest}.values())
    finally:
        pool.shutdown(cancel_futures=True)

    for verdict in shrunk:
        print(f"\n{describe(verdict)}")
    if args.save:
        failed = filter(complaint, [*shrunk, *verdicts])
        args.save.write_text("\n".join(map(describe, failed)))
    summarize(verdicts)
    own |= shortfalls(args, verdicts) if tool else {}
    own |= number_tests(args, bench.machine, tool) if args.numbers > 0 else {}
    for name, failure in own.items():
        if failure:
            print(f"FAIL {name}: {failure}")
    tests = own | {f"{n}: {v.recipe}": complaint(v) for n, v in enumerate(verdicts)}
    if args.xunit_xml_output:
        write_xunit(args.xunit_xml_output, tests)
    return 1 if any(tests.values()) else 0


def main() -> int:
    args = parse_arguments()
    try:
        with tempfile.TemporaryDirectory(prefix="cujit-generated-") as work:
            return run(args, Path(work))
    except (Failure, Unfit, OSError) as error:
        print(f"integration/run-generated: {error}", file=sys.stderr)
        return 1
