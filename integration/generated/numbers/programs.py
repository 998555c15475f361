"""Draws and writes the programs.

The kernel copies two parameters to its output as doubles: `x`, which is given
the number, and `y`, which is given its own type. `run()` returns what the kernel
read, and whatever else the program could observe of the number.
"""

from __future__ import annotations

import random
from dataclasses import dataclass
from string import Template
from textwrap import indent

HAZARD_SHARE = 0.3
FLOATING = {"float": "float32", "double": "float64", "real": "float32"}
INTEGER = {
    "int": "int32",
    "unsigned": "uint32",
    "short": "int16",
    "long long": "int64",
    "size_t": "uint64",
}
#: Expressions and their values, with `rows` at 6 and `step` at 0.25.
FLOATS = {"1.5": 1.5, "-2.": -2, "step": 0.25, "1 / 4": 0.25, "(step + 1) * 2": 2.5}
FLOATS |= {"float(rows)": 6, "step if rows else 0.5": 0.25, "(scaled := 0.75)": 0.75}
INTS: dict[str, float] = {"7": 7, "rows": 6, "rows * 2 + 1": 13, "(rows)": 6}
INTS |= {"len(seen) + 3": 3, "0x10": 16, "rows // 4": 1}
BOOLS: dict[str, float] = {"True": 1, "rows > 2": 1}

#: The name of NumPy or CuPy, and the import that gives it.
IMPORTS = {
    "np": "import numpy as np",
    "numpy": "import numpy",
    "xp": "import numpy as xp",
    "cp": "import cupy as cp",
    "cupy": "import cupy",
}


@dataclass(frozen=True)
class Interface:
    imports: str
    build: str
    allocate: str
    read: str
    #: With the arguments written out, and with them in the list `args`.
    call: str
    call_with_list: str


INTERFACES = {
    "cupy": Interface(
        "from cupy import RawKernel, zeros",
        'RawKernel($source, "echo")',
        'zeros(2, dtype="float64")',
        "return out.get().tolist()",
        "kernel((1,), (1,), ($arguments))",
        "kernel((1,), (1,), args=args)",
    ),
    "cuda.core": Interface(
        "import array\nfrom cuda.bindings import driver\n"
        "from cuda.core import Device, LaunchConfig, Program, ProgramOptions, launch\n"
        "\ndevice = Device()\ndevice.set_current()\nstream = device.create_stream()\n"
        'options = ProgramOptions(arch=f"sm_{device.arch}")',
        'Program($source, "c++", options=options).compile("cubin").get_kernel("echo")',
        "int(driver.cuMemAlloc(16)[1])",
        'stream.sync()\nhost = array.array("d", [0, 0])\n'
        "driver.cuMemcpyDtoH(host, out, 16)\nreturn host.tolist()",
        "launch(stream, LaunchConfig(grid=1, block=1), kernel, $arguments)",
        "launch(stream, LaunchConfig(grid=1, block=1), kernel, *args)",
    ),
    "pycuda": Interface(
        "import pycuda.autoprimaryctx\nfrom pycuda import gpuarray\n"
        "from pycuda.compiler import SourceModule",
        'SourceModule($source).get_function("echo")',
        'gpuarray.empty(2, dtype="float64")',
        "return out.get().tolist()",
        "kernel($arguments, block=(1, 1, 1))",
        "kernel(*args, block=(1, 1, 1))",
    ),
}

LAYOUTS = (
    "out, $number, $y",
    "out,$number,$y",
    "\n    out,  # the result\n    $number,  # the number\n    $y\n",
    "out, # é\n    $number\n    # the last\n    , $y",
)
#: The body of run() between making `kernel` and `out`, and reading `out`.
PLACES = {
    "inline": "$call",
    "loop": "for _ in range(2):\n    $call",
    "branch": "if rows:\n    $call",
    "list": "args = [$arguments]\n$call_with_list",
    "variable": "number = $expression\n$call\nseen.append(repr(number))",
    "closure": "def go():\n    $call\ngo()",
}
#: Places where the obvious rewrite is harmful.
HAZARDS = {
    "shared-list": "args = [$arguments]\n$call_with_list\nseen.append(repr(args[1]))",
    "shadowed": "$lib = 'a name'\n$call\nseen.append($lib)",
    "shadowed-later": "$call\nfor $lib in 'ab':\n    seen.append($lib)",
    "typing-only": "$call",
    "imported-elsewhere": "$call",
    # The other kernel reads the number as it is.
    "two-kernels": "def go(kernel, out):\n    $call\n"
    "spare = $allocate\ngo($build_wide, spare)\nseen.append(read(spare))\n"
    "go(kernel, out)",
}
KERNEL = '''$name = """
typedef float real;
extern "C" __global__ void echo(double *out, $type x, double y) {
  out[0] = x;
  out[1] = y;
}
"""
'''
PROGRAM = """$imports
$typing
$kernels

def nine():
    from numpy import float64

    return float64(9)


def read(out):
$read


def run():
    rows, step, seen = 6, 0.25, []
    kernel = $build
    out = $allocate
$place
    return read(out), seen
"""


@dataclass(frozen=True)
class Program:
    number: int
    interface: str
    description: str
    text: str
    #: With the number converted by hand.
    mended: str
    #: What the kernel is meant to read.
    reference: list[float]
    is_hazard: bool
    #: The bytes above a bool may be zeros.
    works_by_chance: bool


def _number(dice: random.Random, interface: str) -> tuple[str, str, float]:
    """A parameter's type, and an expression that does not fit it."""
    kind, numbers = dice.choice([*FLOATING]), FLOATS | INTS
    if interface == "pycuda" and dice.random() < 0.5:
        kind, numbers = dice.choice([*INTEGER]), INTS | BOOLS
    elif interface == "cuda.core" and dice.random() < 0.2:
        kind, numbers = dice.choice([*INTEGER]), BOOLS
    elif interface != "pycuda" and kind == "double":
        numbers = INTS
    return kind, *dice.choice([*numbers.items()])


def draw(seed: int, number: int) -> Program:
    dice = random.Random(f"numbers {seed} {number}")
    name, interface = dice.choice([*INTERFACES.items()])
    kind, expression, value = _number(dice, name)
    lib = dice.choice([*IMPORTS][: None if name == "cupy" else 3])
    places = HAZARDS if dice.random() < HAZARD_SHARE else PLACES
    place, layout = dice.choice([*places]), dice.choice(LAYOUTS)
    if place == "two-kernels" and (name == "pycuda" or expression not in FLOATS):
        place, places = "closure", PLACES

    holes = {"lib": lib, "expression": expression, "y": "nine()"}
    holes |= {"allocate": interface.allocate, "read": indent(interface.read, "    ")}
    holes |= {"call_with_list": interface.call_with_list, "typing": ""}
    holes["build"] = interface.build.replace("$source", "SOURCE")
    holes["build_wide"] = interface.build.replace("$source", "WIDE")
    holes["imports"] = f"{IMPORTS[lib]}\n{interface.imports}"
    holes["kernels"] = Template(KERNEL).substitute(name="SOURCE", type=kind)
    if place == "two-kernels":
        holes["kernels"] += Template(KERNEL).substitute(name="WIDE", type="double")
    if opening := {
        "typing-only": "from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:",
        "imported-elsewhere": "\ndef unused():",
    }.get(place):
        holes["imports"] = interface.imports
        holes["typing"] = f"{opening}\n    {IMPORTS[lib]}\n"
    if dice.random() < 0.7:
        # Only then can the tool know the type of every argument.
        holes["y"] = "NINE"
        holes["imports"] += "\nfrom numpy import float64\n\nNINE = float64(9)"
    written = "number" if place == "variable" else expression

    def render(argument: str) -> str:
        filled = holes | {"number": argument}
        filled["arguments"] = Template(layout).substitute(filled)
        filled["call"] = Template(interface.call).substitute(filled)
        filled["place"] = indent(Template(places[place]).substitute(filled), "    ")
        return Template(PROGRAM).substitute(filled)

    dtype = (FLOATING | INTEGER)[kind]
    mended = f"__import__('numpy').{dtype}({written})"
    if place == "two-kernels":
        mended = f"({written} if out is spare else {mended})"
    return Program(
        number,
        name,
        f"{name} {place} '{expression}' for {kind}",
        render(written),
        render(mended),
        [value, 9],
        places is HAZARDS,
        expression in BOOLS,
    )
