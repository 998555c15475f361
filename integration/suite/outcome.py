"""How a test, or the set-up before it, ends other than by passing."""

from __future__ import annotations

import shlex
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path


class Failure(Exception):
    pass


class Unsupported(Exception):
    """This machine cannot run the test; the message says what it lacks."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


def require_failure(expected: str, check: Callable[[], None]) -> None:
    try:
        check()
    except Failure as failure:
        require(expected in str(failure), f"failed for another reason: {failure}")
    else:
        raise Failure(f"passed, but should have failed with '{expected}'")


def run_tool(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    statuses: Sequence[int] = (0,),
) -> str:
    """Returns the standard output of a command that is not under test."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, cwd=cwd, env=env, capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
    require(
        done.returncode in statuses,
        f"{shlex.join(words)} exited with {done.returncode}\n"
        f"{done.stdout[-4000:]}{done.stderr[-4000:]}",
    )
    return done.stdout
