"""A case is cases/LANGUAGE/KIND[.VARIANT].EXT; its first comments direct it.

WAKE: INPUT[,INPUT] HARM ["TEXT"]  on these inputs the fault does this harm
HARMLESS: REASON                   no input can show a harm
DORMANT: INPUT                     an input to add to clean, warning and error
SOURCE: cuda|ptx|nvvm              what the program compiles (default cuda)
OPTIONS: OPTION...                 added to the harness's NVRTC compile
FLAGS: FLAG...                     added to the C or C++ compile
REQUIRES: gpu                      the faulty function calls the driver
LAUNCHES: MODULE                   the case launches its own kernel with this module
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from .inputs import STANDARD
from .outcome import Failure, require

#: Each folder's name in lib/fix/Kinds.def.
LANGUAGES = {
    "c": "c",
    "cxx": "c++",
    "python": "python",
    "ctypes": "ctypes",
    "cython": "cython",
}
STANDARDS = {"c": "-std=gnu11", "cxx": "-std=c++17"}


@dataclass(frozen=True)
class Wake:
    harm: str
    text: str = ""


@dataclass
class Case:
    path: Path
    source_kind: str = "cuda"
    #: Every input to run; None where the fault is dormant.
    runs: dict[str, Wake | None] = field(
        default_factory=lambda: dict.fromkeys(STANDARD)
    )
    harmless: bool = False
    options: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    needs_gpu: bool = False
    launches_with: str | None = None

    @property
    def language(self) -> str:
        return self.path.parent.name

    @property
    def kind(self) -> str:
        return self.path.name.partition(".")[0]

    @property
    def name(self) -> str:
        return f"{self.language}/{self.path.name}"

    @property
    def is_native(self) -> bool:
        return self.language in STANDARDS


def read_case(path: Path) -> Case:
    case = Case(path)
    for key, value in re.findall(r"^(?://|#) ([A-Z]+): (.*)", path.read_text(), re.M):
        if key == "WAKE":
            names, harm, *text = value.split(maxsplit=2)
            wake = Wake(harm, *map(json.loads, text))
            case.runs |= dict.fromkeys(names.split(","), wake)
        elif key == "HARMLESS":
            case.harmless = True
        elif key == "DORMANT":
            case.runs[value] = None
        elif key == "SOURCE":
            case.source_kind = value
        elif key == "OPTIONS":
            case.options = value.split()
        elif key == "FLAGS":
            case.flags = value.split()
        elif (key, value) == ("REQUIRES", "gpu"):
            case.needs_gpu = True
        elif key == "LAUNCHES":
            case.needs_gpu, case.launches_with = True, value
        else:
            raise Failure(f"{path}: unknown directive '{key}: {value}'")
    if case.launches_with:
        # The other inputs differ only in a source that the case does not compile.
        case.runs = {"clean": case.runs["clean"]}
    require(
        case.harmless != any(case.runs.values()),
        f"{path}: a case has either WAKE or HARMLESS",
    )
    return case


def read_cases(folder: Path) -> list[Case]:
    paths = (path for name in LANGUAGES for path in sorted((folder / name).glob("*.*")))
    return [read_case(path) for path in paths]


def check_coverage(kinds: dict[str, str], cases: list[Case]) -> None:
    """Fails unless the cases and the tool's kinds of fix match in every language."""
    offered = {(kind, name) for kind, names in kinds.items() for name in names.split()}
    covered = {(case.kind, LANGUAGES[case.language]) for case in cases}
    require(not offered - covered, f"no case for {sorted(offered - covered)}")
    require(not covered - offered, f"no such fix: {sorted(covered - offered)}")
