# lit runs this file with `config` and `lit_config` defined.
import os
import shlex
import subprocess
import sys
from pathlib import Path

import lit.formats

here = Path(__file__).parent
build = Path(config.build_dir)
tools = Path(config.llvm_tools_dir)

config.name = "cujit-tidy"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test"]
config.excludes = ["Inputs", "adoption", "utils", "lit.local.cfg"]
config.test_source_root = str(here)
config.test_exec_root = str(build / "test")

printed = subprocess.check_output(
    [sys.executable, here.parent / "scripts/install-cuda"]
)
cuda = dict(word.split("=", 1) for word in shlex.split(printed.decode()))

config.environment.update(
    PATH=os.pathsep.join([str(build / "bin"), str(tools), os.environ["PATH"]]),
    # A test that wants the real headers asks for them.
    CUDA_HOME="",
    CUJIT_CLANG_TIDY=str(tools / "clang-tidy"),
    XDG_CACHE_HOME=str(build / "test/cache"),
    PYTHONDONTWRITEBYTECODE="1",
)
if config.has_command:
    config.available_features.add("command")
if config.has_plugin:
    config.available_features.add("plugin")

python = shlex.quote(sys.executable)
hosts = " ".join(sorted(config.available_features & {"command", "plugin"}))
config.substitutions += [
    # A project of its own, made of the test's parts.
    (
        "%setup",
        "rm -rf %t && { ! grep -q '^#--- ' %s || split-file %s %t; } && "
        "mkdir -p %t/.git && cd %t",
    ),
    ("%build", shlex.quote(str(build))),
    ("%samples", shlex.quote(str(here / "Inputs/samples"))),
    (
        "%check_fixture",
        f"{python} {shlex.quote(str(here / 'utils/check_fixture.py'))} "
        f"--cuda-python {shlex.quote(cuda['CUDA_PYTHON'])} "
        f"--cuda-include %cuda_include --hosts {hosts} --",
    ),
    ("%cuda_include", shlex.quote(cuda["CUDA_INCLUDE_DIR"])),
    ("%plugin", shlex.quote(str(build / f"lib/cujit-tidy-{config.llvm_version}.so"))),
    ("%exits", shlex.quote(str(here / "utils/exits"))),
    ("%unprivileged", shlex.quote(str(here / "utils/unprivileged"))),
    ("%python", python),
]
