"""The hooks, run by pre-commit on a scratch repository."""

import re
import shutil
import sys
from pathlib import Path

import pytest
import yaml
from support import (
    ROOT,
    TOOL,
    as_new_user,
    commit_all,
    findings,
    run,
    without_llvm_or_cuda,
)

PRE_COMMIT = Path(sys.executable).with_name("pre-commit")
MANIFEST = ROOT / ".pre-commit-hooks.yaml"


def documented_config():
    page = (ROOT / "docs/pre-commit.md").read_text()
    return yaml.safe_load(re.search(r"```yaml\n(.*?)```", page, re.DOTALL)[1])


def configure(folder, config):
    (folder / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
    commit_all(folder)


def only_git_and_shell(folder):
    """A PATH with no compiler, CMake or Python on it."""
    folder.mkdir()
    for name in (
        "git",
        "bash",
        "basename",
        "dirname",
        "sed",
        "uname",
        "unshare",
        "mount",
    ):
        (folder / name).symlink_to(shutil.which(name))
    return folder


def check_then_fix(samples, hook, env, prefix=()):
    def pre_commit(name, status):
        command = (*prefix, PRE_COMMIT, "run", "--all-files", name)
        home = {"PRE_COMMIT_HOME": samples.with_name("cache")}
        return run(*command, cwd=samples, env=env | home, status=status).stdout

    output = pre_commit(hook, status=1)
    for path in samples.glob("jit.*"):
        assert re.search(rf"^{path.name}:\d+:\d+: .*\[cujit-", output, re.MULTILINE)
    assert "files were modified" in pre_commit(f"{hook}-fix", status=1)
    assert findings(cwd=samples) == []
    assert "Passed" in pre_commit(hook, status=0)


def from_clone(clone, hook):
    revision = run("git", "rev-parse", "HEAD", cwd=clone).stdout.strip()
    hooks = [{"id": hook}, {"id": f"{hook}-fix"}]
    return {"repos": [{"repo": str(clone), "rev": revision, "hooks": hooks}]}


def test_the_manifest_is_valid_and_matches_the_documented_hook():
    run(PRE_COMMIT, "validate-manifest", MANIFEST)
    (documented,) = documented_config()["repos"][0]["hooks"]
    patterns = {hook["files"] for hook in yaml.safe_load(MANIFEST.read_text())}
    assert patterns == {documented["files"]}


def test_hooks_for_an_installed_command(clone, samples, tmp_path):
    configure(samples, from_clone(clone, "cujit-tidy-installed"))
    path = f"{TOOL.parent}:{only_git_and_shell(tmp_path / 'bin')}"
    check_then_fix(samples, "cujit-tidy-installed", {"PATH": path})


@pytest.mark.release
def test_the_documented_setup_needs_no_compiler(wheel, samples, tmp_path):
    config = documented_config()
    hooks = config["repos"][0]["hooks"]
    hooks[0]["additional_dependencies"] = [str(wheel)]
    hooks.append(hooks[0] | {"id": "cujit-tidy-fix", "args": ["--fix"]})
    configure(samples, config)
    env = {"PATH": only_git_and_shell(tmp_path / "bin")}
    check_then_fix(samples, "cujit-tidy", env, without_llvm_or_cuda())


@pytest.mark.release
@pytest.mark.source
def test_hooks_built_from_source(clone, samples):
    configure(samples, from_clone(clone, "cujit-tidy"))
    new_user = as_new_user(PRE_COMMIT_HOME=samples.with_name("cache"))
    check_then_fix(samples, "cujit-tidy", {}, new_user)
