"""Installing with pip and with CMake."""

import json
import os
import re
import shutil
import sys
import zipfile

import pytest
from support import (
    ROOT,
    TOOL,
    as_new_user,
    audits_samples,
    copy_project,
    findings,
    run,
    sample,
    without_llvm_or_cuda,
)

pytestmark = pytest.mark.release
DOCUMENTED_OPTIONS = ("-DCUJIT_ASSERTIONS=OFF", "-DCUJIT_BUILD_TESTS=OFF")


@pytest.fixture
def environment(tmp_path):
    run(sys.executable, "-m", "venv", tmp_path / "an environment")
    return tmp_path / "an environment"


def test_the_wheel_is_small_portable_and_carries_its_notices(wheel):
    assert re.fullmatch(r"cujit_tidy-[\d.]+-py3-none-manylinux_\S+\.whl", wheel.name)
    assert wheel.stat().st_size < 25_000_000
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/")]
        programs = [name for name in names if archive.read(name)[:4] == b"\x7fELF"]
    assert [name.rpartition(".data/")[2] for name in programs] == ["scripts/cujit-tidy"]
    notices = {name.rpartition("/")[2] for name in names if "/licenses/" in name}
    bundled = ["llvm", "tree-sitter", "tree-sitter-python", "zlib", "zstd"]
    bundled += ["libarchive", "bzip2", "liblzma"]
    assert notices >= {"LICENSE", *(f"{name}.txt" for name in bundled)}


def test_the_extension_can_take_its_command_from_the_wheel(wheel, samples, tmp_path):
    run(ROOT / "scripts/build-vsix", "--from", wheel, tmp_path)
    (vsix,) = tmp_path.glob("cujit-tidy-*-linux-*.vsix")
    with zipfile.ZipFile(vsix) as archive:
        archive.extractall(tmp_path)
        entry = archive.getinfo("extension/bundled/bin/cujit-tidy")
    program = tmp_path / entry.filename
    program.chmod(entry.external_attr >> 16 & 0o777)
    audits_samples(*without_llvm_or_cuda(), program, cwd=samples)


def test_the_wheel_needs_neither_llvm_nor_cuda(wheel, environment, samples):
    run(environment / "bin/pip", "install", "--no-index", wheel)
    # This fault exists only if Clang's own <float.h> is found.
    text = sample("jit.c").replace("size - 1", "size + 1 - FLT_RADIX")
    (samples / "jit.c").write_text("#include <float.h>\n" + text)
    tool = (*without_llvm_or_cuda(), environment / "bin/cujit-tidy")
    audits_samples(*tool, cwd=samples)

    run(*tool, "--fix", cwd=samples)
    assert findings(cwd=samples) == []


def test_without_system_headers_only_standard_types_are_lost(
    wheel, environment, samples
):
    run(environment / "bin/pip", "install", "--no-index", wheel)
    tool = (*without_llvm_or_cuda("/usr/include"), environment / "bin/cujit-tidy")
    sites = json.loads(run(*tool, "--format=json", cwd=samples, status=1).stdout)[
        "sites"
    ]
    verdicts = {site["path"]: site["verdict"] for site in sites}
    assert verdicts.pop("jit.cpp") != "safe"
    assert list(verdicts.values()) == ["faulty"] * 4


@pytest.mark.source
def test_pip_builds_from_a_repository(clone, environment, samples):
    pip = environment / "bin/pip"
    run(*as_new_user(), pip, "install", f"git+{clone.as_uri()}")
    audits_samples(environment / "bin/cujit-tidy", cwd=samples)
    version = run(pip, "list", "--format=freeze").stdout.partition("cujit-tidy==")[2]
    assert version.split()[0] in run(TOOL, "--version").stdout.split()


@pytest.mark.source
def test_pip_builds_from_a_folder(environment, samples, tmp_path):
    source = tmp_path / "source"
    copy_project(source)
    run(*as_new_user(), environment / "bin/pip", "install", ".", cwd=source)
    audits_samples(environment / "bin/cujit-tidy", cwd=samples)


@pytest.mark.source
def test_plain_cmake_builds_with_gcc_and_gnu_ld(samples, tmp_path):
    source, tree = tmp_path / "source", tmp_path / "tree"
    copy_project(source)
    cmake = (*as_new_user(), "cmake")
    run(*cmake, "-B", "build", "-G", "Ninja", *DOCUMENTED_OPTIONS, cwd=source)
    run(*cmake, "--build", "build", cwd=source)
    run(*cmake, "--install", "build", "--prefix", tree, cwd=source)
    shutil.rmtree(source)
    made_by = run("readelf", "-p", ".comment", tree / "bin/cujit-tidy").stdout
    assert "LLD" not in made_by or shutil.which("ld.lld")
    audits_samples(tree / "bin/cujit-tidy", cwd=samples)
    flags = ("--", "-isystem", os.environ["CUDA_INCLUDE_DIR"])
    done = run(tree / "bin/cujit-clang-tidy", "jit.cpp", *flags, cwd=samples)
    assert "[cujit-" in done.stdout


def test_pip_names_what_is_missing(clone, environment):
    install = (environment / "bin/pip", "install", f"git+{clone.as_uri()}")
    compilers = {"CC": "gcc", "CXX": "g++"}
    done = run(*without_llvm_or_cuda(), *install, env=compilers, status=1)
    message = " ".join(done.stderr.split())
    assert "LLVM was not found" in message
    assert "llvm-22-dev" in message
