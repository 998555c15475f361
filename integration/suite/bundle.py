"""Step one: has the tool fix the cases, and packs what step two needs.

A bundle is a copy of integration/ and of lit, with these added:

  catalog.json    the API catalog, the marshalling table and the kinds of fix
  fixed/command/  the cases after cujit-tidy --fix
  fixed/plugin/   the C and C++ cases after clang-tidy --fix with the plugin
  findings.json   what the command reported for each case, before and after
"""

from __future__ import annotations

import difflib
import json
import shutil
from collections import defaultdict
from pathlib import Path
from typing import Any

from .cases import LANGUAGES, STANDARDS, Case, read_cases
from .machine import Cuda
from .outcome import Failure, require, run_tool

SUITE = Path(__file__).resolve().parents[1]
MARKER = "catalog.json"
JUNK = shutil.ignore_patterns("__pycache__", ".*", "ExampleTests*")
# A settings file stops the tools from looking in the folders above the bundle.
SETTINGS = "Checks: '-*,cujit-*'\n"


def is_bundle(folder: Path) -> bool:
    return (folder / MARKER).is_file() and (folder / "lit.cfg.py").is_file()


def _find_lit() -> Path:
    found = sorted(Path("/usr/lib").glob("llvm-*/**/utils/lit/lit/main.py"))
    if found:
        return found[-1].parent
    try:
        import lit
    except ImportError:
        raise Failure(
            "lit is missing: install llvm-22-tools, or lit with pip"
        ) from None
    return Path(lit.__file__).parent


def _findings(command: list[str], folder: Path) -> dict[str, list[dict[str, Any]]]:
    """Of the output formats, only SARIF names the kinds of a fix."""
    arguments = [command[0], "--format=sarif", *command[1:]]
    (run,) = json.loads(run_tool(arguments, cwd=folder, statuses=(0, 1)))["runs"]
    by_case = defaultdict(list)
    for result in run["results"]:
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        fixes = result.get("fixes", [])
        by_case["/".join(uri.split("/")[-2:])].append(
            {
                "check": result["ruleId"],
                "message": result["message"]["text"],
                "kinds": [kind for fix in fixes for kind in fix["properties"]["kinds"]],
            }
        )
    return by_case


def _fix_cases(bundle: Path, tools: Path, cuda: Cuda) -> None:
    by_command, by_plugin = bundle / "fixed/command", bundle / "fixed/plugin"
    for folder in (by_command, by_plugin):
        shutil.copytree(bundle / "cases", folder)
        (folder / ".clang-tidy").write_text(SETTINGS)
    findings: dict[str, dict[str, Any]] = {"before": {}, "after": {}}
    for language in LANGUAGES:
        cases = [
            case for case in read_cases(bundle / "cases") if case.language == language
        ]
        for extra in sorted({tuple(case.flags) for case in cases}):
            arguments = [case.name for case in cases if tuple(case.flags) == extra]
            if language in STANDARDS:
                arguments += ["--", STANDARDS[language], f"-I{bundle}/harness"]
                arguments += [*cuda.include_flags, *extra]
                plugin = [str(tools / "cujit-clang-tidy"), "--fix", *arguments]
                run_tool(plugin, cwd=by_plugin)
            else:
                shutil.copy(bundle / "harness/helper.py", by_command / language)
            command = [str(tools / "cujit-tidy"), *arguments]
            findings["before"] |= _findings(command, by_command)
            run_tool([command[0], "--fix", *arguments], cwd=by_command, statuses=(0, 1))
            findings["after"] |= _findings(command, by_command)
    (bundle / "findings.json").write_text(json.dumps(findings, indent=1))


def prepare(bundle: Path, build: Path, cuda: Cuda) -> None:
    tools = build.resolve() / "bin"
    for name in ("cujit-tidy", "cujit-clang-tidy", "cujit-dump-catalog"):
        require((tools / name).exists(), f"{tools / name} is missing; run scripts/test")
    if is_bundle(bundle):
        shutil.rmtree(bundle)
    require(
        not bundle.exists() or (bundle.is_dir() and not any(bundle.iterdir())),
        f"{bundle} exists and is neither an empty folder nor a bundle",
    )
    shutil.copytree(SUITE, bundle, ignore=JUNK, dirs_exist_ok=True)
    (bundle / MARKER).write_text(run_tool([tools / "cujit-dump-catalog"]))
    shutil.copytree(_find_lit(), bundle / "lit", ignore=JUNK)
    _fix_cases(bundle, tools, cuda)


def fixed_text(bundle: Path, case: Case, host: str = "command") -> str:
    return (bundle / "fixed" / host / case.name).read_text()


def diff(old: str, new: str) -> str:
    lines = difflib.unified_diff(old.splitlines(True), new.splitlines(True), n=2)
    return "".join(list(lines)[2:])


def check_fix(bundle: Path, case: Case) -> None:
    """The tool applied the case's kind of fix, in both hosts, for good."""
    findings = json.loads((bundle / "findings.json").read_text())
    before, after = (findings[side].get(case.name, []) for side in ("before", "after"))
    require(
        any(case.kind in finding["kinds"] for finding in before),
        f"the tool offered no {case.kind} fix; it found {json.dumps(before, indent=1)}",
    )
    fixed = fixed_text(bundle, case)
    require(fixed != case.path.read_text(), "--fix changed nothing")
    # A second fault that has no fix may stay.
    unfixable = {finding["check"] for finding in before if not finding["kinds"]}
    left = [f for f in after if f["kinds"] or f["check"] not in unfixable]
    require(not left, f"the fixed program is reported: {json.dumps(left, indent=1)}")
    if case.is_native:
        difference = diff(fixed, fixed_text(bundle, case, "plugin"))
        require(not difference, f"the plugin's fix is not the command's:\n{difference}")
