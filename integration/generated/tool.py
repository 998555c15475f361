"""Has the tool fix a program, and holds it to what it says about its fixes."""

from __future__ import annotations

import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .harms import Harm, Kind

TIMEOUT_SECONDS = 300


@dataclass
class Rewrite:
    text: str
    harms: list[Harm] = field(default_factory=list)
    #: Checks that reported the program, and are silent on the rewrite.
    silenced: set[str] = field(default_factory=set)


def _patched(text: str, patch: str) -> str | None:
    """None if the patch does not apply."""
    old, new, position = text.splitlines(True), [], 0
    for start, hunk in re.findall(r"^@@ -(\d+).*\n((?:[ +-].*\n)*)", patch, re.M):
        new += old[position : int(start) - 1]
        position = int(start) - 1
        for line in hunk.splitlines(True):
            if line[0] != "+":
                if old[position : position + 1] != [line[1:]]:
                    return None
                position += 1
            if line[0] != "-":
                new.append(line[1:])
    return "".join(new + old[position:])


def _checks(findings: list[dict[str, Any]]) -> Counter[str]:
    return Counter(finding["check"].removeprefix("cujit-") for finding in findings)


class _ToolFailure(Exception):
    pass


class _Session:
    def __init__(self, tool: Path, source: Path, flags: list[str]) -> None:
        self._tool, self._source, self._flags = tool, source, flags

    def output(self, *options: str) -> str:
        try:
            done = subprocess.run(
                [self._tool, "-j1", *options, self._source.name, *self._flags],
                cwd=self._source.parent,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=TIMEOUT_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise _ToolFailure(f"{options[0]} does not finish") from None
        if done.returncode not in (0, 1):
            said = done.stderr.strip()[:300]
            raise _ToolFailure(f"{options[0]} exits with {done.returncode}: {said}")
        return done.stdout

    def findings(self, *options: str) -> list[dict[str, Any]]:
        return list(json.loads(self.output(*options, "--format=json"))["findings"])


def _inconsistencies(
    session: _Session, source: Path, rewrite: Rewrite
) -> Iterator[Harm]:
    text = rewrite.text
    before = session.findings()
    fixable = _checks([finding for finding in before if finding["fixable"]])
    session.output("--fix")
    rewrite.text = source.read_text()
    source.write_text(text)
    if _patched(text, session.output("--diff")) != rewrite.text:
        yield Harm(Kind.DISAGREES, "--diff does not give what --fix writes")
    if source.read_text() != text:
        yield Harm(Kind.DISAGREES, "--diff changes the file")
    if rewrite.text == text:
        if fixable:
            yield Harm(Kind.DISAGREES, f"--fix leaves fixable {', '.join(fixable)}")
        return
    if not fixable:
        yield Harm(Kind.DISAGREES, "--fix edits although nothing is fixable")

    source.write_text(rewrite.text)
    after = session.findings("--fix")
    if source.read_text() != rewrite.text:
        yield Harm(Kind.UNSETTLED, "a second --fix edits again")
    elif any(finding["fixable"] for finding in after):
        yield Harm(Kind.UNSETTLED, "a fixable finding is left")
    old, new = _checks(before), _checks(after)
    if new - old:
        yield Harm(Kind.NEW_FINDING, ", ".join(new - old))
    if stay := [name for name in fixable if new[name] >= old[name]]:
        yield Harm(Kind.UNSETTLED, f"{', '.join(stay)} outlasts its fix")
    rewrite.silenced = set(old) - set(new)


def fix(tool: Path, name: str, text: str, folder: Path, flags: list[str]) -> Rewrite:
    folder.mkdir()
    # A settings file stops the tool from looking in the folders above.
    (folder / ".cujit-tidy").write_text("Checks: 'cujit-*'\n")
    source = folder / name
    source.write_text(text)
    rewrite = Rewrite(text)
    try:
        for harm in _inconsistencies(_Session(tool, source, flags), source, rewrite):
            rewrite.harms.append(harm)
    except _ToolFailure as failure:
        rewrite.harms.append(Harm(Kind.TOOL_FAILS, str(failure)))
    return rewrite
