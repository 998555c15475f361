"""The sources that programs compile, and the data that their kernel runs on."""

from __future__ import annotations

import random
import struct
from dataclasses import dataclass, replace
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[1] / "kernels"
THREADS = 256
STANDARD = ("clean", "warning", "error")


@dataclass(frozen=True)
class Input:
    source: str
    compiles: bool = True
    #: Text that the compiler's log holds, first to last.
    diagnostics: tuple[str, ...] = ()
    debug: bool = False
    #: The program's name is that of a file which the caller wants to keep.
    named_file: bool = False
    #: The source file ends in a NUL, as one written from nvrtcGetPTX often does.
    terminated: bool = True


def _cuda_inputs() -> dict[str, Input]:
    text = (KERNELS / "combine.cu").read_text()

    def adding(line: str, count: int = 1) -> str:
        return text.replace("// EXTRA", "\n".join(map(line.format, range(count))))

    return {
        "clean": Input(text),
        "warning": Input(adding("int spare_{};"), diagnostics=("spare_0",)),
        "error": Input(adding("missing_{}();"), False, ("missing_0",)),
        "long-log": Input(adding("int spare_{};", 60), True, ("spare_0", "spare_59")),
        # Comments make the PTX far longer than the CUBIN.
        "long-ptx": Input(adding('asm volatile("// padding {:080}");', 300)),
    }


def _ptx_inputs() -> dict[str, Input]:
    text = (KERNELS / "combine.ptx").read_text()

    def with_errors(count: int) -> Input:
        lines = "\n".join(f"mov.u32 %i, missing_{n};" for n in range(count))
        return Input(text.replace("// EXTRA", lines), False, ("error",))

    return {
        "clean": Input(text),
        # Only the info log has this warning, and not every case prints that.
        "warning": Input(text.replace("// DIRECTIVE", ".minnctapersm 2")),
        "error": with_errors(1),
        "long-log": with_errors(40),
    }


def _nvvm_inputs() -> dict[str, Input]:
    text = (KERNELS / "combine.ll").read_text()
    ignored = "@spare = addrspace(3) global i32 7"
    return {
        "clean": Input(text),
        "warning": Input(text.replace("; DIRECTIVE", ignored), True, ("spare",)),
        "error": Input(
            text.replace("; EXTRA", "call void @missing()"), False, ("missing",)
        ),
    }


def inputs_for(source_kind: str) -> dict[str, Input]:
    named = {"cuda": _cuda_inputs, "ptx": _ptx_inputs, "nvvm": _nvvm_inputs}
    inputs = named[source_kind]()
    return inputs | {
        "debug": replace(inputs["clean"], debug=True),
        "named-file": replace(inputs["clean"], named_file=True),
        "unterminated": replace(inputs["clean"], terminated=False),
    }


def kernel_data(seed: str) -> tuple[bytes, bytes]:
    """Returns two random vectors, and what the kernel must make of them."""
    generator = random.Random(seed)
    a, b = ([generator.getrandbits(32) for _ in range(THREADS)] for _ in range(2))
    expected = [(x * 3 + y) % 2**32 for x, y in zip(a, b, strict=True)]
    return (
        struct.pack(f"={2 * THREADS}I", *a, *b),
        struct.pack(f"={THREADS}I", *expected),
    )
