"""Lists the C++ files of a compilation database that have no assertions."""

import json
import shlex
import sys
from pathlib import Path


def has_assertions(command: str) -> bool:
    flags = [word for word in shlex.split(command) if word[2:].startswith("NDEBUG")]
    return not flags or flags[-1] == "-UNDEBUG"


def main(database: str) -> None:
    entries = json.loads(Path(database).read_text())
    commands = [entry for entry in entries if entry["file"].endswith(".cpp")]
    without = [e["file"] for e in commands if not has_assertions(e["command"])]
    if without or not commands:
        sys.exit("\n".join([*without, "The tests need -DCUJIT_ASSERTIONS=ON."]))


if __name__ == "__main__":
    main(*sys.argv[1:])
