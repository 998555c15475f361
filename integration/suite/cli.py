"""Tests every kind of fix, and the API catalog, against the real CUDA libraries.

Step one needs the built tool and writes a bundle. Step two runs a bundle and
needs only a C++ compiler, CUDA, and Python with cuda-bindings, NumPy and Cython.
By default both are done. A bundle's own `run` does step two.
"""

from __future__ import annotations

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from .bundle import SUITE, is_bundle, prepare
from .machine import Cuda, Machine, find_gpu
from .outcome import Failure, require, run_tool
from .programs import build_harness

RELEASES = ("12.0", "12.9", "13.5")


def parse_arguments(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="integration/run",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    step = parser.add_mutually_exclusive_group()
    step.add_argument("--prepare", metavar="DIR", type=Path, help="only write a bundle")
    step.add_argument("--bundle", metavar="DIR", type=Path, help="only run a bundle")
    parser.add_argument(
        "--require-gpu", action="store_true", help="fail if any launch is skipped"
    )
    parser.add_argument(
        "--build",
        metavar="DIR",
        type=Path,
        default=SUITE.parent / "build",
        help="where the tool was built (default: build)",
    )
    parser.add_argument(
        "--cuda",
        metavar="DIR",
        type=Path,
        action="append",
        help="a CUDA toolkit; any after the first get only the contract tests "
        f"(default: scripts/install-cuda's, then {', '.join(RELEASES)}; "
        "for a bundle, $CUDA_HOME or /usr/local/cuda)",
    )
    parser.add_argument(
        "--rocm",
        metavar="DIR",
        type=lambda text: Path(text).resolve(),
        help="ROCm, for hiprtc's contract tests; scripts/install-hip provides one",
    )
    parser.add_argument(
        "--python",
        help="the interpreter with the bindings (default: scripts/install-cuda's; "
        "for a bundle, $CUDA_PYTHON or this one)",
    )
    parser.add_argument(
        "lit", nargs="*", metavar="-- LIT-OPTION", help="such as --filter=REGEX or -j8"
    )
    return parser.parse_args(words)


def install_cuda(*options: str) -> dict[str, str]:
    printed = run_tool(
        [sys.executable, SUITE.parent / "scripts/install-cuda", *options]
    )
    return dict(word.split("=", 1) for word in shlex.split(printed))


def summarize(machine: Machine, results: dict[str, str]) -> None:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for name, code in sorted(results.items()):
        parts = name.split("/")
        groups["/".join(parts[: 2 if parts[0] == "contract" else 1])][code] += 1
    gpu = machine.gpu
    device = (
        f"{gpu.name} (sm_{gpu.sm}, driver for CUDA {gpu.driver})" if gpu else "no GPU"
    )
    print(f"\nCUDA {machine.cuda.version}, {device}")
    for group, counts in groups.items():
        listed = ", ".join(f"{n} {code.lower()}" for code, n in sorted(counts.items()))
        print(f"  {group:14} {listed}")


def run_lit(machine: Machine, others: list[Machine], args: argparse.Namespace) -> int:
    # These need lit, which a bundle holds.
    import lit.main

    from .tests import Format, entries

    tests = list(entries(machine, others))
    report = machine.work / "results.json"
    sys.argv = ["lit", "-sv", f"--output={report}", *args.lit, str(machine.bundle)]
    status = 0
    try:
        lit.main.main(
            {"format": Format(tests, bool(machine.gpu)), "work": str(machine.work)}
        )
    except SystemExit as stop:
        status = 1 if stop.code else 0
    if not report.exists():
        return status
    results = {
        test["name"].partition(" :: ")[2]: test["code"]
        for test in json.loads(report.read_text())["tests"]
    }
    summarize(machine, results)
    if args.require_gpu:
        launches = [test.name for test in tests if test.needs_gpu]
        skipped = [
            name for name in launches if results.get(name) not in ("PASS", "FAIL")
        ]
        require(
            not skipped,
            f"{len(skipped)} of {len(launches)} launches were skipped, such as "
            + ", ".join(skipped[:3]),
        )
    return status


def run_bundle(args: argparse.Namespace) -> int:
    gpu = find_gpu()
    require(gpu or not args.require_gpu, "--require-gpu: the CUDA driver finds no GPU")
    roots = args.cuda or [Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))]
    releases: dict[str, Cuda] = {}
    for cuda in map(Cuda.at, roots):
        releases.setdefault(cuda.version, cuda)
    first, *rest = releases.values()
    python = args.python or os.environ.get("CUDA_PYTHON", sys.executable)
    run_tool([python, "-c", "import cuda.bindings, numpy, Cython"])

    with tempfile.TemporaryDirectory(prefix="cujit-integration-") as work:
        compiler = os.environ.get("CXX", "c++")
        # Tests run in folders of their own.
        python = os.path.abspath(python) if os.sep in python else python
        machine = Machine(SUITE, Path(work), compiler, python, first, gpu, args.rocm)
        others = [replace(machine, cuda=cuda) for cuda in rest]
        for host in (machine, *others):
            host.provide_libraries()
        build_harness(machine)
        return run_lit(machine, others, args)


def delegate(bundle: Path, args: argparse.Namespace) -> int:
    """A bundle is run by its own copy of the suite."""
    require(is_bundle(bundle), f"{bundle} is not a bundle; write one with --prepare")
    options = [f"--cuda={root}" for root in args.cuda or []]
    options += [f"--python={args.python}"] * bool(args.python)
    options += [f"--rocm={args.rocm}"] * bool(args.rocm)
    options += ["--require-gpu"] * args.require_gpu
    options += ["--", *args.lit] * bool(args.lit)
    return subprocess.call([sys.executable, "-B", bundle / "run", *options])


def run(args: argparse.Namespace) -> int:
    if args.rocm:
        library = args.rocm / "lib/libhiprtc.so"
        require(library.exists(), f"--rocm: {library} does not exist")
    if args.bundle:
        return delegate(args.bundle, args)
    if is_bundle(SUITE):
        require(not args.prepare, "a bundle cannot write another")
        return run_bundle(args)

    if not args.cuda or not (args.python or args.prepare):
        installed = install_cuda()
        args.python = args.python or installed["CUDA_PYTHON"]
    if not args.cuda:
        releases = () if args.prepare else RELEASES
        homes = [installed, *(install_cuda("--version", name) for name in releases)]
        args.cuda = [Path(home["CUDA_HOME"]) for home in homes]
    bundle = (args.prepare or args.build / "integration/bundle").resolve()
    prepare(bundle, args.build, Cuda.at(args.cuda[0]))
    return 0 if args.prepare else delegate(bundle, args)


def main() -> int:
    try:
        return run(parse_arguments(sys.argv[1:]))
    except (Failure, OSError) as error:
        print(f"integration/run: {error}", file=sys.stderr)
        return 1
