"""What the tests in this folder share. scripts/test-adoption sets their variables."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CUJIT_BUILD_DIR", ROOT / "build"))
TOOL = BUILD / "bin/cujit-tidy"
LAUNCHER = BUILD / "bin/cujit-clang-tidy"
SAMPLES = Path(__file__).with_name("samples")


def sample(name):
    return (SAMPLES / name).read_text()


def run(*command, status=0, env=None, **options):
    """Runs a command, with `env` added to the environment, and checks its status."""
    done = subprocess.run(
        [str(word) for word in command],
        env=os.environ | {name: str(value) for name, value in (env or {}).items()},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="surrogateescape",
        check=False,
        **options,
    )
    expected = (
        done.returncode != 0 if status == "failure" else done.returncode == status
    )
    assert expected, f"status {done.returncode}\n{done.stdout}\n{done.stderr}"
    return done


def as_new_user(**variables):
    """A command prefix that keeps only what a login and this network need."""
    network = re.compile(r"PIP_|NPM_|.*(_PROXY|_CERT|_CA_|CAINFO)", re.IGNORECASE)
    kept = {name: text for name, text in os.environ.items() if network.match(name)}
    kept |= {"HOME": Path.home(), "PATH": "/usr/local/bin:/usr/bin:/bin"} | variables
    return ("env", "-i", *(f"{name}={text}" for name, text in kept.items()))


def audits_samples(*tool, cwd):
    """Checks that each sample's one fault is found, whatever its language."""
    found = findings(tool=tool, cwd=cwd)
    assert sorted(f["path"] for f in found) == sorted(p.name for p in SAMPLES.iterdir())
    assert found == findings(cwd=cwd)


def findings(*arguments, tool=(TOOL,), **options):
    flags = ("--format=json", "--fail-on=never")
    return json.loads(run(*tool, *flags, *arguments, **options).stdout)["findings"]


def commit_all(folder):
    run("git", "init", "-q", cwd=folder)
    run("git", "add", "-A", cwd=folder)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    run("git", *identity, "commit", "-q", "--no-verify", "-m", "Test", cwd=folder)
    return run("git", "rev-parse", "HEAD", cwd=folder).stdout.strip()


def copy_project(folder):
    """Copies the working tree without what Git ignores."""
    listed = run("git", "ls-files", "-zco", "--exclude-standard", cwd=ROOT).stdout
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)


def build_setting(name):
    for line in (BUILD / "CMakeCache.txt").read_text().splitlines():
        if line.startswith(name + ":"):
            return line.partition("=")[2]
    raise KeyError(name)


def hiding(*folders):
    """A command prefix under which the folders are empty."""
    unshare = ("unshare", "--map-root-user", "--mount")
    if subprocess.run([*unshare, "true"], check=False).returncode:
        pytest.skip("this system allows no mount namespace")
    script = 'until [ "$1" = -- ]; do mount -t tmpfs none "$1"; shift; done; shift'
    hidden = [folder for folder in folders if Path(folder).is_dir()]
    shell = ("/bin/sh", "-ec", script + '; exec "$@"', "sh")
    return (*unshare, *shell, *hidden, "--")


def without_llvm_or_cuda(*more):
    llvm = Path("/usr/lib").glob("llvm-*")
    cuda = Path("/usr/local").glob("cuda*")
    return hiding(*llvm, *cuda, *more)
