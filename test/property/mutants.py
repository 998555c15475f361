"""Feeds seeded mutations of the C and C++ fixtures to the command.

Fails on a crash, a failed assertion, a hang or invalid IR, and keeps that input.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
from pathlib import Path

TEST = Path(__file__).resolve().parents[1]
SUFFIXES = (".c", ".cpp", ".cu", ".hip")
TOKEN = re.compile(r'"(?:\\.|[^"\\\n])*"|\w+|\s+|->|::|&&|\|\||[-+<>=!]=|\+\+|.')
NUMBERS = ("0", "1", "-1", "2147483648", "9223372036854775807", "~0ull", "1e9")
STATEMENTS = ("return;", "break;", "continue;", "goto end;", "end:", "for (;;)", "else")


def kind_of(token: str) -> str:
    if token[0].isdigit():
        return "number"
    if token[0] == '"':
        return "string"
    if token.lower().startswith(("nv", "cu", "hip")):
        return "api"
    return "word" if token.isidentifier() else "mark"


def change_token(text: str, rng: random.Random) -> str:
    """Most changes keep the kind of token, so that Clang keeps the statement."""
    tokens = TOKEN.findall(text)
    places = [at for at, token in enumerate(tokens) if not token.isspace()]
    at = rng.choice(places)
    kind = kind_of(tokens[at])
    if rng.random() < 0.2:
        tokens[at] = rng.choice(["", tokens[at] * 2, tokens[rng.choice(places)]])
    elif kind == "number":
        tokens[at] = rng.choice(NUMBERS)
    else:
        tokens[at] = rng.choice(
            [tokens[p] for p in places if kind_of(tokens[p]) == kind]
        )
    return "".join(tokens)


def change_line(text: str, donor: str, rng: random.Random) -> str:
    lines = text.splitlines(keepends=True)
    at = rng.randrange(len(lines))
    near = lines[min(max(at + rng.randint(-5, 5), 0), len(lines) - 1)]
    added = rng.choice([near, rng.choice(donor.splitlines()), rng.choice(STATEMENTS)])
    lines[at] = rng.choice(["\n", f"{added}\n", f"{added}\n{lines[at]}"])
    return "".join(lines)


def mutate(text: str, donor: str, rng: random.Random) -> str:
    for _ in range(rng.randint(1, 1 + text.count("\n") // 4)):
        by_token = rng.random() < 0.7
        text = change_token(text, rng) if by_token else change_line(text, donor, rng)
    # As an editor sees a file that is being typed.
    return text[: rng.randrange(len(text))] if rng.random() < 0.1 else text


def faults_in(path: Path, tool: str, flags: list[str]) -> list[str]:
    options = ["--format=json", "--fail-on=never", "--strict", "--dump-ir", "-j1"]
    done = subprocess.run(
        [tool, *options, path, "--", *flags],
        capture_output=True,
        text=True,
        errors="replace",
    )
    faults = re.findall(r"^(?:invalid IR:|.*Assertion .* failed).*", done.stderr, re.M)
    if done.returncode not in (0, 2) or not done.stdout:
        return [*faults, f"exit status {done.returncode}: {done.stderr[-500:]}"]
    errors = (error["message"] for error in json.loads(done.stdout)["errors"])
    return faults + [text for text in errors if re.search("crashed|took longer", text)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where failing inputs are kept")
    parser.add_argument("--tool", default="cujit-tidy")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--cuda-include", help="default: the tool's own declarations")
    args = parser.parse_args()
    flags = [f"-I{TEST}/Inputs/include"]
    flags += [f"-isystem{args.cuda_include}"] * bool(args.cuda_include)
    # Comments are most of a fixture's words, and of no interest.
    fixtures = [
        (path.suffix, re.sub(r"(?m)(^| )//.*", "", path.read_text(errors="replace")))
        for path in sorted((TEST / "checks").glob("*/*"))
        if path.suffix in SUFFIXES
    ]

    failures = 0
    for number in range(args.count):
        rng = random.Random(f"{args.seed}-{number}")
        (suffix, text), (_, donor) = rng.sample(fixtures, 2)
        # A project of its own, so that no mutant is another's helper.
        path = args.folder / f"{args.seed}-{number}" / f"mutant{suffix}"
        (path.parent / ".git").mkdir(parents=True, exist_ok=True)
        path.write_text(mutate(text, donor, rng))
        if faults := faults_in(path, args.tool, flags):
            failures += 1
            print(path, *faults[:3], sep="\n  ", flush=True)
        else:
            shutil.rmtree(path.parent)
    print(f"{failures} of {args.count} mutants failed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
