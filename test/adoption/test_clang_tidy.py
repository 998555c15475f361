"""The installed tree, and the launcher under the programs that call clang-tidy."""

import os
import re

from support import BUILD, LAUNCHER, build_setting, findings, hiding, run

LLVM = re.search(r"\d+", next(BUILD.glob("lib/cujit-tidy-*.so")).name)[0]
FINDING = re.compile(r"jit\.cpp:9:\d+: (?:warning|error): .*\[cujit-const-buffer")


def configure(samples, *settings):
    (samples / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.20)\n"
        "project(sample CXX)\n"
        "add_library(sample OBJECT jit.cpp)\n"
        f"include_directories(SYSTEM {os.environ['CUDA_INCLUDE_DIR']})\n"
    )
    run("cmake", "-S", samples, "-B", samples / "build", *settings)
    return samples / "build"


def test_run_clang_tidy_reports_and_fixes(samples):
    build = configure(samples, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    command = (f"run-clang-tidy-{LLVM}", "-clang-tidy-binary", LAUNCHER, "-p", build)
    assert FINDING.search(run(*command, cwd=samples).stdout)
    run(*command, "-fix", cwd=samples)
    assert not FINDING.search(run(*command, cwd=samples).stdout)
    run("cmake", "--build", build)


def test_cmake_runs_it_with_the_build(samples):
    setting = f"-DCMAKE_CXX_CLANG_TIDY={LAUNCHER};--warnings-as-errors=cujit-*"
    build = configure(samples, setting)
    done = run("cmake", "--build", build, status="failure")
    assert FINDING.search(done.stdout + done.stderr)

    source = samples / "jit.cpp"
    source.write_text(source.read_text().replace("c_str()", "data()"))
    run("cmake", "--build", build)


def test_the_installed_tree_can_be_moved(samples, tmp_path):
    run("cmake", "--install", BUILD, "--prefix", tmp_path / "first")
    tree = (tmp_path / "first").rename(tmp_path / "moved here")
    (tmp_path / "link").symlink_to(tree / "bin/cujit-clang-tidy")

    flags = ("--", f"-I{os.environ['CUDA_INCLUDE_DIR']}")
    done = run(*hiding(BUILD), tmp_path / "link", samples / "jit.cpp", *flags)
    assert FINDING.search(done.stdout)
    if (BUILD / "bin/cujit-tidy").exists():
        hidden = hiding(BUILD, build_setting("CUJIT_CLANG_RESOURCE_DIR"))
        found = findings(tool=(*hidden, tree / "bin/cujit-tidy"), cwd=samples)
        assert found == findings(cwd=samples) != []
