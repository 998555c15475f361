"""Compares a file that a release wrote with the one that this version writes.

Usage: agrees.py fields|findings|fingerprints|entries RELEASED CURRENT
"""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any


def _fields(value: Any, place: str) -> Iterator[tuple[str, str]]:
    yield place, type(value).__name__
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _fields(member, f"{place}.{key}")
    elif isinstance(value, list):
        for element in value:
            # A finding or a site must keep its own fields.
            is_placed = isinstance(element, dict) and place in (".findings", ".sites")
            name = element.get("check") or element["api"] if is_placed else ""
            where = f" {element['path']}:{element['line']}" if is_placed else ""
            yield from _fields(element, f"{place}[{name}{where}]")


def fields(report: Any) -> list[Any]:
    return [("version", report["version"]), *set(_fields(report, ""))]


def findings(report: Any) -> list[Any]:
    keys = ("check", "path", "line", "cell", "severity")
    return [tuple(map(finding.get, keys)) for finding in report["findings"]]


def fingerprints(log: Any) -> list[Any]:
    (run,) = log["runs"]
    return [
        (
            result["ruleId"],
            place["physicalLocation"]["artifactLocation"]["uri"],
            place["physicalLocation"]["region"]["startLine"],
            result["partialFingerprints"]["cujitTidy/v1"],
        )
        for result in run["results"]
        for place in result["locations"]
    ]


def entries(baseline: Any) -> list[Any]:
    keys = ("check", "path", "function", "code")
    return [tuple(entry[key] for key in keys) for entry in baseline["findings"]]


def main(aspect: str, *paths: str) -> int:
    read = {f.__name__: f for f in (fields, findings, fingerprints, entries)}[aspect]
    old, new = (Counter(read(json.loads(Path(path).read_text()))) for path in paths)
    if not old:
        sys.exit(f"{paths[0]} has no {aspect}")
    problems = [f"lost: {item}" for item in old - new]
    if read is not fields:
        problems += [f"added: {item}" for item in new - old]
    for problem in sorted(problems):
        print(problem)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
