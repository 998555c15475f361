"""The CI set-ups. The action is checked by actionlint and run by act."""

import json
import os
import re
import shutil

import pytest
import yaml
from support import ROOT, TOOL, commit_all, run, sample

pytestmark = pytest.mark.release


def run_action(samples, inputs, status, env=None):
    """Returns the job's log as act's records."""
    (samples / "action/scripts").mkdir(parents=True)
    for name in ("action.yml", "scripts/github-action"):
        shutil.copy(ROOT / name, samples / "action" / name)
    steps = [{"uses": "actions/checkout@v4"}, {"uses": "./action", "with": inputs}]
    workflow = {"on": "push", "jobs": {"lint": {"runs-on": "here", "steps": steps}}}
    (samples / "workflow.yml").write_text(yaml.safe_dump(workflow))
    commit_all(samples)
    state = {f"XDG_{k}_HOME": samples.with_name("act") for k in ("CACHE", "CONFIG")}
    done = run(
        *("act", "--json", "--workflows=workflow.yml", "--platform=here=-self-hosted"),
        *("--action-offline-mode", "--no-cache-server", "--container-daemon-socket=-"),
        cwd=samples,
        env={"ACT_DISABLE_VERSION_CHECK": 1, **state, **(env or {})},
        status=status,
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def annotated(records):
    commands = [r for r in records if r.get("command") in ("warning", "error")]
    return sorted(command["kvPairs"]["file"] for command in commands)


def on_path():
    return {"PATH": f"{TOOL.parent}:{os.environ['PATH']}"}


def test_actionlint_accepts_the_action_and_the_release_workflow():
    run("actionlint", cwd=ROOT)
    builders = ("build-wheel", "build-conda", "build-vsix")
    scripts = ("github-action", *builders, "release", "run")
    run(
        "shellcheck",
        "-x",
        "-P",
        "scripts",
        *(f"scripts/{name}" for name in scripts),
        cwd=ROOT,
    )


def test_actionlint_accepts_the_documented_workflow(tmp_path):
    page = (ROOT / "docs/ci.md").read_text()
    workflow = re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]
    action = tmp_path / "third_party/cujit-tidy"
    for folder in (action, tmp_path / ".github/workflows"):
        folder.mkdir(parents=True)
    shutil.copy(ROOT / "action.yml", action)
    (tmp_path / ".github/workflows/lint.yml").write_text(workflow)
    commit_all(tmp_path)
    run("actionlint", cwd=tmp_path)


def test_names_are_neither_shell_code_nor_annotations(samples):
    # act itself misreads "=" and "%0A" in a name; test_formats.py covers those.
    odd = ["$(exit 3); a b.py", "-dash.py", "odd/a,b%\n::error::forged.py"]
    (samples / "odd").mkdir()
    for name in odd:
        (samples / name).write_text(sample("jit.py"))
    paths = "\n".join([*odd[:2], "odd"])
    records = run_action(samples, {"paths": paths}, status=1, env=on_path())
    assert annotated(records) == odd


def test_a_baseline_and_arguments_reach_the_command(samples):
    run(TOOL, "--write-baseline=accepted.json", "jit.c", "jit.cpp", cwd=samples)
    inputs = {
        "baseline": "accepted.json",
        "args": "--exclude=*.pyx\n--exclude=*.ipynb",
        "fail-on": "error",
    }
    assert annotated(run_action(samples, inputs, status=0, env=on_path())) == ["jit.py"]


def test_the_action_installs_a_wheel_and_writes_sarif(wheel, samples, tmp_path):
    sarif = tmp_path / "reports/out.sarif"
    inputs = {"wheel": str(wheel), "paths": "jit.cpp", "sarif-file": str(sarif)}
    assert annotated(run_action(samples, inputs, status=1)) == ["jit.cpp"]
    (result,) = json.loads(sarif.read_text())["runs"][0]["results"]
    assert result["ruleId"] == "cujit-const-buffer"


def test_the_documented_gitlab_job_fits_gitlabs_schema(tmp_path):
    page = (ROOT / "docs/ci.md").read_text().partition("## GitLab")[2]
    (tmp_path / "job.yml").write_text(
        re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1]
    )
    run("check-jsonschema", "--builtin-schema=vendor.gitlab-ci", tmp_path / "job.yml")
