"""The command's formats, read by a schema, by Git and by a Markdown renderer."""

import json
import os
import re
import shutil
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

import jsonschema
import pytest
from markdown_it import MarkdownIt
from support import ROOT, SAMPLES, TOOL, findings, run, sample

ODD_NAMES = [
    "a b é.py",
    "new\n::error::line.py",
    "a,line=9::100%0A.py",
    "`|<b>*x*[y](z)\\\x1b.py",
    os.fsdecode(b"latin\xe9.py"),
]


@pytest.fixture
def project(tmp_path):
    """One finding in each file."""
    folder = tmp_path / "project"
    shutil.copytree(SAMPLES, folder / "src")
    (folder / "odd|_one_").mkdir()
    for name in ODD_NAMES:
        text = sample("jit.py").replace("ptx = b", 'é = "😀 ``` <i>"; ptx = b')
        (folder / "odd|_one_" / name).write_text(text)
    return folder


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def fixed_contents(project):
    copy = shutil.copytree(project, project.with_name("fixed"))
    run(TOOL, "--fix", cwd=copy)
    assert contents(copy) != contents(project)
    return contents(copy)


def report(kind, project, *arguments, status=1):
    return run(TOOL, f"--format={kind}", *arguments, cwd=project, status=status).stdout


def sarif_run(project, *arguments, status=1):
    log = json.loads(report("sarif", project, *arguments, status=status))
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text())
    uris = jsonschema.FormatChecker(["uri", "uri-reference"])
    jsonschema.Draft7Validator(schema, format_checker=uris).validate(log)
    return log["runs"][0]


def test_sarif_is_valid_and_has_help_and_flows(project):
    only_run = sarif_run(project)
    assert len(only_run["results"]) == len(contents(project))
    for result in only_run["results"]:
        rule = only_run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"]
        page = ROOT / f"docs/checks/{rule['id'].removeprefix('cujit-')}.md"
        assert rule["help"]["markdown"] == page.read_text()
        assert len(result["codeFlows"][0]["threadFlows"][0]["locations"]) > 1


def test_sarif_tells_of_a_failed_input(project):
    (invocation,) = sarif_run(project, "missing.py", status=2)["invocations"]
    assert not invocation["executionSuccessful"]
    assert "missing.py" in json.dumps(invocation["toolExecutionNotifications"])


def test_sarif_fixes_give_what_fix_gives(project):
    expected = fixed_contents(project)
    for result in sarif_run(project)["results"]:
        (change,) = result["fixes"][0]["artifactChanges"]
        name = Path(os.fsdecode(unquote_to_bytes(change["artifactLocation"]["uri"])))
        text = (project / name).read_text()
        lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]

        def offset(region, side, lines=lines):
            before = lines[: region[f"{side}Line"] - 1]
            return sum(map(len, before)) + 2 * (region[f"{side}Column"] - 1)

        units = bytearray(b"".join(lines))
        replacements = sorted(
            change["replacements"], key=lambda r: offset(r["deletedRegion"], "start")
        )
        for replacement in reversed(replacements):
            region = replacement["deletedRegion"]
            new = replacement["insertedContent"]["text"].encode("utf-16-le")
            units[offset(region, "start") : offset(region, "end")] = new
        assert units.decode("utf-16-le").encode() == expected[name]


def test_fingerprints_survive_moved_lines_and_a_moved_checkout(project):
    def fingerprints(folder):
        sarif = [r["partialFingerprints"] for r in sarif_run(folder)["results"]]
        gitlab = [i["fingerprint"] for i in json.loads(report("gitlab", folder))]
        return sarif, gitlab

    before = fingerprints(project)
    assert len(set(before[1])) == len(contents(project))
    moved = project.rename(project.with_name("moved"))
    for name in ("jit.py", "jit.cpp"):
        (moved / "src" / name).write_text("\n\n" + sample(name))
    assert fingerprints(moved) == before


def test_gitlab_has_the_required_fields(project):
    (issue,) = json.loads(report("gitlab", project, "src/jit.c"))
    (finding,) = findings("src/jit.c", cwd=project)
    assert issue["check_name"] == finding["check"]
    assert issue["description"] == finding["message"]
    assert issue["severity"] == "critical"
    assert issue["location"]["path"] == "src/jit.c"
    assert issue["location"]["lines"]["begin"] == finding["line"]


def test_github_gives_one_annotation_for_each_file(project):
    lines = report("github", project).splitlines()
    pattern = r"::(?:warning|error) file=([^,:]*)(?:,\w+=[^,:]*)+::.*"
    named = [unquote(re.fullmatch(pattern, line)[1]) for line in lines]
    assert len(named) == len(contents(project))
    assert {f"odd|_one_/{name}" for name in ODD_NAMES[:3]} <= set(named)


@pytest.mark.parametrize("apply", [("git", "apply"), ("patch", "-p1", "-i")])
def test_the_diff_gives_what_fix_gives(project, apply):
    expected = fixed_contents(project)
    patch = project.with_name("fixes.patch")
    patch.write_text(run(TOOL, "--diff", cwd=project, status=1).stdout)
    run(*apply, patch, cwd=project)
    assert contents(project) == expected


def test_markdown_renders_names_and_code_as_text(project):
    html = MarkdownIt().enable("table").render(report("markdown", project))
    assert re.findall(r"<tr>\n<td>(.*)</td>", html) == ["src", "odd|_one_"]
    assert html.count("<h4>") == html.count("language-diff") == len(contents(project))
    assert "<code>odd|_one_/`|&lt;b&gt;*x*[y](z)\\&lt;U+001B&gt;.py:8</code>" in html
    assert not re.search("<(b|i|em|a)[ >]|\x1b", html)


def test_markdown_ranks_repositories(tmp_path):
    for repository, name in (
        ("a/mild", "jit.py"),
        ("a/grave", "jit.c"),
        ("b", "jit.py"),
    ):
        (tmp_path / repository / "src").mkdir(parents=True)
        (tmp_path / repository / "src" / name).write_text(sample(name))
        run("git", "init", "-q", cwd=tmp_path / repository)
    rows = re.findall(r"^\| (\S+) \| \*", report("markdown", tmp_path), re.MULTILINE)
    assert rows == ["a/grave", "a/mild", "b"]


def test_a_baseline_lets_only_new_findings_fail(project):
    run(TOOL, "--write-baseline=accepted.json", cwd=project)
    script = project / "src/jit.py"
    script.write_text("\n\n" + sample("jit.py"))
    done = run(TOOL, "--baseline=../accepted.json", cwd=project / "src")
    assert "5 held back by the baseline" in done.stderr

    script.write_text(sample("jit.py").replace("ptx_of", "new") + sample("jit.py"))
    (new,) = findings("--baseline=accepted.json", cwd=project)
    assert (new["path"], new["line"]) == ("src/jit.py", 8)
    run(TOOL, "--baseline=accepted.json", cwd=project, status=1)


def test_writing_a_baseline_for_some_files_or_checks_keeps_the_rest(project):
    def write(*arguments):
        run(TOOL, "--write-baseline=accepted.json", *arguments, cwd=project)
        entries = json.loads((project / "accepted.json").read_text())["findings"]
        return sorted(entry["path"] for entry in entries)

    everything = write()
    assert write("--checks=-*,cujit-handle-leak") == everything
    (project / "src/jit.py").write_text("")
    (project / "src/jit.c").unlink()
    assert write("src/jit.py") == [p for p in everything if p != "src/jit.py"]
    assert "src/jit.c" not in write("src")
