"""The packages of a release, each installed outside the checkout."""

import os
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from support import (
    ROOT,
    TOOL,
    as_new_user,
    audits_samples,
    copy_project,
    run,
    without_llvm_or_cuda,
)

pytestmark = pytest.mark.packages


def setting(name):
    return Path(os.environ[name])


def wheel_for(platform):
    (found,) = setting("CUJIT_DIST").glob(f"*{platform}.whl")
    return found


def test_the_x86_wheel_runs_in_a_glibc_2_28_root(samples, tmp_path):
    root = tmp_path / "root"
    shutil.copytree(setting("CUJIT_OLD_ROOT"), root, symlinks=True)
    pip = (sys.executable, "-m", "pip", "install", "--no-index", "--ignore-installed")
    run(*pip, "--prefix", root / "opt", wheel_for("manylinux_2_28_x86_64"))
    assert (root / "lib64/libc.so.6").resolve().name == "libc-2.28.so"
    # Of the host, the root gets the C++ headers and no library.
    script = """
        for folder in /proc /dev /usr/include/c++ /usr/include/x86_64-linux-gnu/c++ \
            /usr/lib/gcc "$PWD"; do
            mkdir -p "$1$folder" && mount --rbind "$folder" "$1$folder"
        done
        root=$1; shift
        exec unshare --root="$root" --wd="$PWD" /opt/bin/cujit-tidy "$@"
    """
    inside = ("unshare", "--map-root-user", "--mount", "sh", "-ec", script, "sh", root)
    audits_samples(*inside, cwd=samples)


def test_the_aarch64_wheel_agrees_on_every_fixture(samples, tmp_path):
    wheel = wheel_for("manylinux_2_34_aarch64")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "wheel")
    # Lay it out as pip would on that machine.
    (data,) = (tmp_path / "wheel").glob("*.data")
    program = (data / "scripts").rename(data / "data/bin") / "cujit-tidy"
    program.chmod(0o755)
    oldest = ("qemu-aarch64", "-L", setting("CUJIT_ARM_OLD_ROOT"), program)
    assert run(*oldest, "jit.py", cwd=samples, status=1).stdout.count("[cujit-") == 1

    emulated = tmp_path / "cujit-tidy"
    emulated.write_text(
        f'#!/bin/sh\nexec qemu-aarch64 -L "$CUJIT_ARM_ROOT" "{program}" "$@"\n'
    )
    emulated.chmod(0o755)
    audits_samples(emulated, cwd=samples)
    arguments = ("--strict", "--timeout=600", ROOT / "test/checks")
    run(ROOT / "scripts/compare", "--messages", TOOL, emulated, *arguments)


def test_the_conda_package_has_the_command_and_the_plugin(samples, tmp_path):
    prefix = tmp_path / "environment"
    channels = ("-c", (setting("CUJIT_DIST") / "conda").as_uri(), "-c", "conda-forge")
    create = (setting("CUJIT_CONDA"), "create", "-qy", "--override-channels")
    run(*create, *channels, "-p", prefix, "cujit-tidy")
    alone = (*without_llvm_or_cuda(), *as_new_user())
    audits_samples(*alone, prefix / "bin/cujit-tidy", cwd=samples)
    flags = ("--", "-isystem", os.environ["CUDA_INCLUDE_DIR"])
    done = run(*alone, prefix / "bin/cujit-clang-tidy", "jit.cpp", *flags, cwd=samples)
    assert "[cujit-" in done.stdout
    assert "error:" not in done.stdout


def test_scripts_run_takes_llvm_from_conda_where_the_system_has_none(samples, tmp_path):
    copy_project(tmp_path / "source")
    programs = tmp_path / "bin"
    programs.mkdir()
    # As on a distribution without apt, CMake, npm or a compiler.
    absent = ("apt", "cmake", "ninja", "npm", "node", "clang", "gcc", "g++", "c++")
    for program in (*Path("/usr/bin").iterdir(), setting("CUJIT_CONDA")):
        link = programs / program.name
        if not program.name.startswith(absent) and not link.is_symlink():
            link.symlink_to(program)
    alone = (*without_llvm_or_cuda(), *as_new_user(PATH=programs))
    audits_samples(*alone, tmp_path / "source/scripts/run", cwd=samples)
