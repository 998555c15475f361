import os
import shutil

import pytest
from support import ROOT, SAMPLES, build_setting, commit_all, copy_project, run


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    """Unless one is named, a wheel for this system from the main build's objects."""
    if "CUJIT_WHEEL" in os.environ:
        return ROOT / os.environ["CUJIT_WHEEL"]
    names = ("CUJIT_ASSERTIONS", "CUJIT_WERROR", "CUJIT_ARCHIVE_DIR")
    like_main_build = {
        "CC": build_setting("CMAKE_C_COMPILER"),
        "CXX": build_setting("CMAKE_CXX_COMPILER"),
        "CUJIT_TOOLCHAIN": "system",
        "SKBUILD_CMAKE_DEFINE": ";".join(f"{n}={build_setting(n)}" for n in names),
    }
    folder = tmp_path_factory.mktemp("dist")
    done = run(ROOT / "scripts/build-wheel", folder, env=like_main_build)
    assert "Linux with glibc 2." in done.stderr
    (built,) = folder.iterdir()
    return built


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A repository whose one commit is the working tree."""
    folder = tmp_path_factory.mktemp("clone")
    copy_project(folder)
    commit_all(folder)
    return folder


@pytest.fixture
def samples(tmp_path):
    """A copy of the samples, each of which has one finding with a fix."""
    return shutil.copytree(SAMPLES, tmp_path / "samples")
