"""Hold a fixture in test/checks/NAME/ against the expectations in its comments.

These stand after a line of code, or on lines of their own below it:

  FINDING: [TEXT]   the line is reported by cujit-NAME, with TEXT in the message
  STRICT: [TEXT]    likewise, but only in strict mode
  NOTE: TEXT        a finding has such a note on this line
  NO-FIX:           the finding on this line has no fix
  SITE: VERDICT     the retrieval or launch on this line is safe, faulty or unknown

Any other finding of the check fails the test. These stand anywhere:

  CHECK-FIXES: ...  FileCheck's directives, for the text after --fix
  CHECKS: GLOBS     the checks under test, in place of the folder's
  FLAGS: FLAGS      compiler flags (C++ has -std=c++17 unless they say otherwise)
  COMMAND-ONLY:     not for the plugin: it does not compile, or needs other files

C and C++ go through the plugin and the command with the real CUDA headers, and
through the command with its own. Fixes are made with all checks on. Both hosts
must give the same text, which must compile and leave nothing to fix. The files
in Inputs/ beside a fixture are copied next to it.
"""

from __future__ import annotations

import argparse
import ast
import difflib
import json
import re
import shlex
import shutil
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

KEYWORD = "FINDING|STRICT|NOTE|NO-FIX|SITE|CHECKS|FLAGS|COMMAND-ONLY|CHECK-FIXES[-A-Z]*"
DIRECTIVE = re.compile(rf"[ \t]*(?://|#) ({KEYWORD}):(.*)")
# In a notebook, a comment ends with its JSON string.
CELL_DIRECTIVE = re.compile(rf' *# ({KEYWORD}):((?:[^"\\]|\\[^n])*)')
DIAGNOSTIC = re.compile(r"^(.+?):(\d+):\d+: (warning|note): (.*)$", re.MULTILINE)
PYTHON = (".py", ".pyx", ".ipynb")
MOST_ROUNDS = 5


class Failure(Exception):
    pass


@dataclass
class Finding:
    line: int
    message: str
    notes: list[tuple[int, str]] = field(default_factory=list)


class Fixture:
    """The source without its directives, so that they cannot match themselves."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.directives: dict[str, list[tuple[int, str]]] = defaultdict(list)
        self.fix_patterns = ""
        self.origins = [0]
        self.text = ""
        is_notebook = path.suffix == ".ipynb"
        lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
        for number, line in enumerate(lines, 1):
            found = (CELL_DIRECTIVE if is_notebook else DIRECTIVE).search(line)
            if found:
                line = line[: found.start()] + line[found.end() :]
            if not found or line.strip():
                self.text += line
                self.origins.append(number)
            pattern = ""
            if found:
                value = json.loads(f'"{found[2]}"') if is_notebook else found[2]
                self.directives[found[1]].append((self.origins[-1], value.strip()))
                pattern = f"{found[1]}:{value}"
            self.fix_patterns += pattern + "\n"

    def setting(self, keyword: str) -> str:
        return " ".join(value for _, value in self.directives[keyword])


class Run:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.fixture = Fixture(args.fixture)
        self.file: Path = args.scratch / args.fixture.name
        own = f"cujit-{args.fixture.parent.name}"
        self.checks = "--checks=-*," + (self.fixture.setting("CHECKS") or own)
        standard = [] if self.file.suffix == ".c" else ["-std=c++17"]
        self.flags = [*standard, *shlex.split(self.fixture.setting("FLAGS"))]
        stand_ins = Path(__file__).parent.parent / "Inputs/include"
        self.headers = [f"-isystem{args.cuda_include}", f"-isystem{stand_ins}"]

    def reset(self) -> None:
        shutil.rmtree(self.args.scratch, ignore_errors=True)
        (self.args.scratch / ".git").mkdir(parents=True)
        inputs = self.fixture.path.parent / "Inputs"
        if inputs.is_dir():
            shutil.copytree(inputs, self.args.scratch, dirs_exist_ok=True)
        self.file.write_text(self.fixture.text, encoding="utf-8")

    def execute(self, *command: str, statuses: tuple[int, ...] = (0,)) -> str:
        done = subprocess.run(
            command, cwd=self.args.scratch, capture_output=True, text=True, check=False
        )
        if done.returncode not in statuses:
            raise Failure(f"{shlex.join(command)}\n{done.stdout}{done.stderr}")
        return done.stdout

    def command(self, *options: str, real_headers: bool = True) -> Any:
        flags = self.flags + (self.headers if real_headers else [])
        words = ["cujit-tidy", "--format=json", *options, self.file.name, "--", *flags]
        return json.loads(self.execute(*words, statuses=(0, 1)))

    def plugin(self, *options: str) -> list[Finding]:
        """Fails if the file does not compile."""
        words = [*options, str(self.file), "--", *self.flags, *self.headers]
        printed = self.execute("cujit-clang-tidy", *words)
        findings: list[Finding] = []
        for path, line, level, message in DIAGNOSTIC.findall(printed):
            origin = self.origin(path, int(line))
            if level == "warning":
                findings.append(Finding(origin, message))
            else:
                findings[-1].notes.append((origin, message))
        return findings

    def origin(self, path: str, line: int) -> int:
        """Gives 0 for other files, and for lines past the end that fixes added."""
        origins = self.fixture.origins
        is_own = Path(path).name == self.file.name and line < len(origins)
        return origins[line] if is_own else 0

    def findings_in(self, report: Any) -> list[Finding]:
        return [
            Finding(
                self.origin(found["path"], found["line"]),
                f"{found['message']} [{found['check']}]",
                [
                    (self.origin(n["path"], n["line"]), n["message"])
                    for n in found["notes"]
                ],
            )
            for found in report["findings"]
        ]

    def complain(self, host: str, problems: list[tuple[int, str]]) -> None:
        lines = [
            f"{self.fixture.path}:{n}: {host}: {why}" for n, why in sorted(problems)
        ]
        if lines:
            raise Failure("\n".join(lines))

    def compare(self, host: str, findings: list[Finding], strict: bool) -> None:
        directives = self.fixture.directives
        problems = []
        left = list(findings)
        for line, text in directives["FINDING"] + (
            directives["STRICT"] if strict else []
        ):
            matches = [f for f in left if f.line == line and text in f.message]
            if matches:
                left.remove(matches[0])
            else:
                problems.append((line, f"missing finding {text!r}"))
        problems += [(f.line, f"unlisted finding: {f.message}") for f in left]
        notes = [note for found in findings for note in found.notes]
        if strict or not directives["STRICT"]:
            for line, text in directives["NOTE"]:
                if not any(at == line and text in message for at, message in notes):
                    problems.append((line, f"missing note {text!r} among {notes}"))
        self.complain(host + " --strict" * strict, problems)

    def compare_details(self, report: Any) -> None:
        def at(kind: str, line: int) -> list[Any]:
            return [
                r for r in report[kind] if self.origin(r["path"], r["line"]) == line
            ]

        problems = []
        for line, verdict in self.fixture.directives["SITE"]:
            calls = at("sites", line) + at("launches", line)
            if {site["verdict"] for site in calls} != {verdict}:
                problems.append((line, f"not {verdict}: {calls}"))
        for line, _ in self.fixture.directives["NO-FIX"]:
            if {found["fixable"] for found in at("findings", line)} != {False}:
                problems.append((line, "expected a finding with no fix"))
        self.complain("command", problems)

    def check_command(self, strict: bool) -> None:
        options = [self.checks, *["--strict"] * strict]
        report = self.command(*options)
        self.compare("command", self.findings_in(report), strict)
        if strict or not self.fixture.directives["STRICT"]:
            self.compare_details(report)
        if self.file.suffix not in PYTHON:
            report = self.command(*options, real_headers=False)
            self.compare("command without CUDA", self.findings_in(report), strict)

    def check_plugin(self, strict: bool) -> None:
        options = [self.checks]
        if strict:
            listed = self.execute("cujit-clang-tidy", self.checks, "--list-checks")
            keys = {
                f"{name}.StrictMode": True for name in re.findall(r"cujit-\S+", listed)
            }
            options.append("--config=" + json.dumps({"CheckOptions": keys}))
        self.compare("plugin", self.plugin(*options), strict)

    def text(self) -> str:
        return self.file.read_text(encoding="utf-8")

    def fix_with_command(self) -> str:
        self.reset()
        self.command("--fix")
        fixed = self.text()
        left = [found for found in self.command()["findings"] if found["fixable"]]
        if left:
            raise Failure(f"--fix left {left} in:\n{fixed}")
        return fixed

    def fix_with_plugin(self) -> str:
        """clang-tidy makes one pass, and each pass compiles the one before."""
        self.reset()
        for _ in range(MOST_ROUNDS):
            before = self.text()
            self.plugin("--checks=-*,cujit-*", "--fix")
            if self.text() == before:
                return before
        raise Failure(f"the plugin's fixes do not settle:\n{self.text()}")

    def check_fixed(self, fixed: str) -> None:
        if self.file.suffix == ".ipynb":
            cells = [c for c in json.loads(fixed)["cells"] if c["cell_type"] == "code"]
            fixed = "\n".join("".join(cell["source"]) for cell in cells)
        if self.file.suffix == ".pyx":
            parse = "import sys, Cython.Compiler.TreeFragment as t;"
            parse += "t.parse_from_strings('fixed', sys.argv[1])"
            self.execute(self.args.cuda_python, "-c", parse, fixed)
        elif self.file.suffix in PYTHON:
            ast.parse(re.sub(r"^[%!].*", "", fixed, flags=re.MULTILINE))
        if "CHECK-FIXES" in self.fixture.fix_patterns:
            (self.args.scratch / "patterns").write_text(self.fixture.fix_patterns)
            (self.args.scratch / "fixed").write_text(fixed)
            options = ["--check-prefix=CHECK-FIXES", "--input-file=fixed"]
            self.execute("FileCheck", "patterns", *options)

    def check(self) -> None:
        directives = self.fixture.directives
        hosts = set(self.args.hosts)
        if self.file.suffix in PYTHON or directives["COMMAND-ONLY"]:
            hosts.discard("plugin")
        self.reset()
        for strict in (False, True) if directives["STRICT"] else (False,):
            if "command" in hosts:
                self.check_command(strict)
            if "plugin" in hosts:
                self.check_plugin(strict)

        texts = [self.fix_with_command()] if "command" in hosts else []
        texts += [self.fix_with_plugin()] if "plugin" in hosts else []
        if len(set(texts)) > 1:
            first, second = (text.splitlines(keepends=True) for text in texts)
            raise Failure(
                "".join(difflib.unified_diff(first, second, "command", "plugin"))
            )
        if texts:
            self.check_fixed(texts[0])


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("fixture", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument(
        "--hosts", nargs="+", choices=("command", "plugin"), required=True
    )
    parser.add_argument("--cuda-include", required=True)
    parser.add_argument("--cuda-python", required=True)
    try:
        Run(parser.parse_args()).check()
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
