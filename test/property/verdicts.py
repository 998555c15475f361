"""Check that generated programs get exactly the findings planted in them.

Each program is written plainly, with each change that keeps its behaviour, and
with all of them. Every form is held against the same expectation. The files are
left in the working directory, where a failure names its line.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import subprocess
import sys
from pathlib import Path

from programs import DIALECTS, MARK, Change, Dialect, Fault, Program

FORMS = (
    Change.NONE,
    Change.RENAME,
    Change.EXTRACT,
    Change.BRANCH,
    Change.RENAME | Change.EXTRACT | Change.BRANCH,
)
FETCH = re.compile(r"nvrtcGet(PTX|CUBIN|ProgramLog)\(")
# The programs give up on a failed compile without reading its log.
CHECKS = "--checks=-cujit-lost-log"

# A file, a line, and a check's name or a site's verdict.
Fact = tuple[str, int, str]


def write_file(path: Path, dialect: Dialect, rng: random.Random) -> set[Fact]:
    """Write every form of one program for each fault, and say what to expect."""
    lines = dialect.prologue.splitlines()
    expected: set[Fact] = set()
    for fault in Fault:
        program = Program(dialect, fault, rng)
        for form in FORMS:
            name = f"{fault.name.lower()}_{form.value}"
            for line in program.render(name, form, rng).splitlines():
                lines.append(line)
                facts = [f"cujit-{c}" for c in re.findall(MARK + r"(\S+)", line)]
                if FETCH.search(line):
                    facts.append(program.verdict)
                expected |= {(path.name, len(lines), fact) for fact in facts}
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return expected


def lint(paths: list[Path], cuda_include: str) -> set[Fact]:
    words = ["cujit-tidy", "--format=json", CHECKS, *map(str, paths)]
    words += ["--", f"-isystem{cuda_include}"]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 1:
        sys.exit(f"cujit-tidy exited with {done.returncode}:\n{done.stderr}")
    report = json.loads(done.stdout)
    findings = {(f["path"], f["line"], f["check"]) for f in report["findings"]}
    return findings | {(s["path"], s["line"], s["verdict"]) for s in report["sites"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--rounds", type=int, required=True, help="files per language")
    parser.add_argument("--cuda-include", required=True)
    args = parser.parse_args()

    rng = random.Random(args.seed)
    paths = []
    expected: set[Fact] = set()
    for number in range(args.rounds):
        for dialect in DIALECTS:
            paths.append(Path(f"round{number}.{dialect.suffix}"))
            expected |= write_file(paths[-1], dialect, rng)

    actual = lint(paths, args.cuda_include)
    for fact in sorted(expected ^ actual):
        path, line, what = fact
        print(
            f"{path}:{line}: {'missing' if fact in expected else 'unexpected'} {what}"
        )
    print(f"{len(paths) * len(Fault) * len(FORMS)} programs from seed {args.seed}")
    return int(expected != actual)


if __name__ == "__main__":
    sys.exit(main())
