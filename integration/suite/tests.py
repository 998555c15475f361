"""Step two: the tests of a bundle, as a test format for lit."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import lit.formats
import lit.Test
from contract import registry

from .bundle import MARKER, check_fix, diff, fixed_text
from .cases import Case, check_coverage, read_cases
from .compare import complaints
from .controls import CONTROLS, check_control
from .machine import Machine
from .outcome import Failure, Unsupported, require, require_failure


@dataclass(frozen=True)
class Entry:
    name: str
    action: Callable[[], None]
    needs_gpu: bool = False


def check_case(machine: Machine, case: Case, launch: bool) -> None:
    if not launch:
        check_fix(machine.bundle, case)
    after = fixed_text(machine.bundle, case)
    if found := complaints(machine, case, after, launch):
        raise Failure("\n".join([diff(case.path.read_text(), after), *found]))


def check_contract(machine: Machine, name: str) -> None:
    """Each test has a process of its own, which loads one release of CUDA."""
    compiler = [machine.compiler, *machine.cuda.include_flags]
    libraries = machine.library_dirs
    if machine.rocm:
        compiler.append(f"-idirafter{machine.rocm}/include")
        libraries.append(machine.rocm / "lib")
    done = subprocess.run(
        [machine.python, "-B", "-m", "contract", name, machine.cuda.version, *compiler],
        cwd=machine.work,
        env=machine.environment()
        | {"CUJIT_LIBRARY_DIRS": ":".join(map(str, libraries))},
        capture_output=True,
        text=True,
        errors="replace",
        timeout=300,
    )
    if done.returncode == registry.UNSUPPORTED_STATUS:
        raise Unsupported(done.stdout)
    require(
        done.returncode == 0,
        f"exit status {done.returncode}\n{done.stdout}{done.stderr}",
    )


def entries(machine: Machine, other_releases: list[Machine]) -> Iterator[Entry]:
    catalog = json.loads((machine.bundle / MARKER).read_text())
    cases = read_cases(machine.bundle / "cases")
    kinds = catalog["fix_kinds"]
    yield Entry("coverage", partial(check_coverage, kinds, cases))
    for case in cases:
        yield Entry(f"host/{case.name}", partial(check_case, machine, case, False))
        yield Entry(
            f"launch/{case.name}", partial(check_case, machine, case, True), True
        )
    uncovered = partial(check_coverage, kinds | {"unheard-of": "c"}, cases)
    yield Entry(
        "control/missing-case", partial(require_failure, "unheard-of", uncovered)
    )
    for control in CONTROLS:
        action = partial(check_control, machine, control)
        yield Entry(f"control/{control.name}", action, control.launch)
    for name, test in registry.tests(catalog).items():
        # There is one driver, ROCm and set of bindings, whatever the release.
        once = test.needs_gpu or test.is_rocm or name.startswith("bindings/")
        for host in [machine] if once else [machine, *other_releases]:
            action = partial(check_contract, host, name)
            release = "rocm" if test.is_rocm else host.cuda.version
            yield Entry(f"contract/{release}/{name}", action, test.needs_gpu)


class Format(lit.formats.TestFormat):  # type: ignore[misc]
    def __init__(self, tests: list[Entry], has_gpu: bool) -> None:
        self._tests = {entry.name: entry for entry in tests}
        self._has_gpu = has_gpu

    def getTestsInDirectory(
        self, suite: Any, path: tuple[str, ...], _lit_config: Any, config: Any
    ) -> Iterator[Any]:
        if not path:
            for name in self._tests:
                yield lit.Test.Test(suite, tuple(name.split("/")), config)

    def execute(self, test: Any, _lit_config: Any) -> tuple[Any, str]:
        entry = self._tests["/".join(test.path_in_suite)]
        if entry.needs_gpu and not self._has_gpu:
            return lit.Test.UNSUPPORTED, "there is no GPU"
        try:
            entry.action()
        except Unsupported as reason:
            return lit.Test.UNSUPPORTED, str(reason)
        except (Failure, subprocess.TimeoutExpired) as failure:
            return lit.Test.FAIL, str(failure)
        return lit.Test.PASS, ""
