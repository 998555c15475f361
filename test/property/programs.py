"""Write programs that compile a kernel and fetch one output, rightly or wrongly."""

from __future__ import annotations

import random
import re
from dataclasses import dataclass, replace
from enum import Enum, Flag, auto

# The comment that marks a line to be reported, followed by the check's name.
MARK = "planted "


class Fault(Enum):
    NONE = auto()
    FIXED_SIZE = auto()
    TOO_SHORT = auto()
    OTHER_SIZE = auto()
    STALE_SIZE = auto()
    READ_ONLY = auto()
    UNGUARDED = auto()
    UNCHECKED = auto()
    LEAK = auto()
    DESTROYED = auto()


class Change(Flag):
    """Ways to rewrite a program that keep its behaviour."""

    NONE = 0
    RENAME = auto()
    EXTRACT = auto()
    BRANCH = auto()


# The faults of the destination, which make the retrieval's site faulty.
AT_DESTINATION = {
    Fault.FIXED_SIZE: "undersized-buffer",
    Fault.TOO_SHORT: "undersized-buffer",
    Fault.OTHER_SIZE: "undersized-buffer",
    Fault.STALE_SIZE: "undersized-buffer",
    Fault.READ_ONLY: "const-buffer",
}
AT_FETCH = AT_DESTINATION | {
    Fault.UNGUARDED: "missing-log-guard",
    Fault.UNCHECKED: "missing-output",
}
NAMES = ("prog", "size", "buffer", "source", "flags", "noise")
# Names that people give. Many hold a shorter word, such as "test" or "lock".
WORDS = (
    *("latest", "compute", "version", "gradients", "clock", "block", "catalog"),
    *("template_text", "attempt", "conversion", "checksum", "dialog", "inputs"),
    *("threshold", "closest", "terror", "freedom", "blueprint", "kernel", "weights"),
)
PLACEHOLDER = re.compile(r"\$(\w+)")


@dataclass(frozen=True)
class Dialect:
    """A language's spelling of each step. `$name` is an identifier to be chosen."""

    suffix: str
    comment: str
    prologue: str
    function: str
    end: str
    condition: str
    create: str
    compile: str
    compile_unchecked: str
    query: str
    # Each is an allocation of {n} bytes, the destination, and the release.
    writable: tuple[tuple[str, str, str], ...]
    read_only: tuple[str, str, str]
    fetch: str
    show: str
    destroy: str
    use: str
    noise: tuple[str, ...]
    # The helper that fetches, and the one that queries: its head and its call.
    fetch_helper: tuple[str, str]
    query_helper: tuple[str, str]


C_PROLOGUE = """\
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>
#define CHECK(call) do { if ((call) != NVRTC_SUCCESS) abort(); } while (0)
"""
C = Dialect(
    suffix="c",
    comment="//",
    prologue=C_PROLOGUE,
    function="void {name}(const char *$source, int $flags) {{\n    int $noise = 0;",
    end="}",
    condition="if ({test}) {{",
    create='nvrtcProgram $prog;\nCHECK(nvrtcCreateProgram(&$prog, $source, "k.cu", 0, NULL, NULL));',
    compile='const char *options[] = {"-arch=sm_80"};\nCHECK(nvrtcCompileProgram($prog, 1, options));',
    compile_unchecked='const char *options[] = {"-arch=sm_80"};\nnvrtcCompileProgram($prog, 1, options);',
    query="size_t $size = 0;\nCHECK(nvrtcGet{output}Size($prog, &$size));",
    writable=(
        ("char *$buffer = (char *)malloc({n});", "$buffer", "free($buffer);"),
        ("char *$buffer = (char *)calloc({n}, 1);", "$buffer", "free($buffer);"),
    ),
    read_only=('const char *$buffer = "        ";', "(char *)$buffer", ""),
    fetch="CHECK(nvrtcGet{output}($prog, {to}));",
    show='printf("log: %s\\n", {text});',
    destroy="nvrtcDestroyProgram(&$prog);",
    use='nvrtcAddNameExpression($prog, "k");',
    noise=(
        'if ($flags & {k})\n    puts("step");',
        "if ($flags > {k})\n    $noise += {k};\nelse\n    $noise -= 1;",
        "for (int i = 0; i < $flags; ++i)\n    $noise += i;",
        "switch ($flags) {{\ncase {k}:\n    $noise = 1;\n    break;\ndefault:\n    ++$noise;\n}}",
    ),
    fetch_helper=(
        "static void $helper_fetch(nvrtcProgram $prog, char *$buffer) {",
        "$helper_fetch($prog, {to});",
    ),
    query_helper=(
        "static size_t $helper_query(nvrtcProgram $prog) {",
        "size_t $size = $helper_query($prog);",
    ),
)
CXX = replace(
    C,
    suffix="cpp",
    prologue=C_PROLOGUE + "#include <memory>\n#include <string>\n#include <vector>\n",
    writable=(
        ("std::vector<char> $buffer({n});", "$buffer.data()", ""),
        ("std::string $buffer;\n$buffer.resize({n});", "&$buffer[0]", ""),
        ("char *$buffer = new char[{n}];", "$buffer", "delete[] $buffer;"),
        ("auto $buffer = std::make_unique<char[]>({n});", "$buffer.get()", ""),
    ),
    read_only=("std::string $buffer({n}, ' ');", "(char *)$buffer.c_str()", ""),
)
PYTHON = Dialect(
    suffix="py",
    comment="#",
    prologue="""\
import sys
from cuda.bindings import nvrtc
def check(result):
    if result[0] != nvrtc.nvrtcResult.NVRTC_SUCCESS:
        sys.exit(1)
    return result[-1]
""",
    function="def {name}($source, $flags):\n    $noise = 0",
    end="",
    condition="if {test}:",
    create='$prog = check(nvrtc.nvrtcCreateProgram($source, b"k.cu", 0, [], []))',
    compile='check(nvrtc.nvrtcCompileProgram($prog, 1, [b"-arch=sm_80"]))',
    compile_unchecked='nvrtc.nvrtcCompileProgram($prog, 1, [b"-arch=sm_80"])',
    query="$size = check(nvrtc.nvrtcGet{output}Size($prog))",
    writable=(
        ("$buffer = bytearray({n})", "$buffer", ""),
        ('$buffer = bytearray(b" " * ({n}))', "$buffer", ""),
    ),
    read_only=("$buffer = bytes({n})", "$buffer", ""),
    fetch="check(nvrtc.nvrtcGet{output}($prog, {to}))",
    show='print("log:", {text})',
    destroy="nvrtc.nvrtcDestroyProgram($prog)",
    use='nvrtc.nvrtcAddNameExpression($prog, b"k")',
    noise=(
        'if $flags & {k}:\n    print("step")',
        "if $flags > {k}:\n    $noise += {k}\nelse:\n    $noise -= 1",
        "for i in range($flags):\n    $noise += i",
        "$noise = {k} if $flags == {k} else $noise",
    ),
    fetch_helper=("def $helper_fetch($prog, $buffer):", "$helper_fetch($prog, {to})"),
    query_helper=("def $helper_query($prog):", "$size = $helper_query($prog)"),
)
DIALECTS = (C, CXX, PYTHON)


def indent(text: str) -> str:
    return "\n".join("    " + line for line in text.splitlines())


class Program:
    """One program. Its choices are made once, so every rendering behaves alike."""

    def __init__(self, dialect: Dialect, fault: Fault, rng: random.Random) -> None:
        self.dialect = dialect
        self.fault = fault
        self.output = rng.choice(["PTX", "CUBIN", "ProgramLog"])
        if fault is Fault.UNGUARDED:
            self.output = "ProgramLog"
        elif fault is Fault.UNCHECKED:
            self.output = rng.choice(["PTX", "CUBIN"])
        self.queried = self.output
        if fault is Fault.OTHER_SIZE:
            self.output, self.queried = rng.sample(["PTX", "CUBIN"], 2)
        elif fault is Fault.STALE_SIZE:
            self.output = self.queried = rng.choice(["PTX", "CUBIN"])

        self.storage = rng.choice(dialect.writable)
        self.length = rng.choice(["$size", "$size + 1", "2 * $size", "16 + $size"])
        if fault is Fault.READ_ONLY:
            self.storage = dialect.read_only
        elif fault is Fault.FIXED_SIZE:
            self.length = str(rng.randrange(64, 65536))
        elif fault is Fault.TOO_SHORT:
            # A std::string of one byte less still has room for text.
            self.length = f"$size - {rng.randrange(2, 9)}"

        self.guard = ""
        if fault is Fault.UNGUARDED:
            self.guard = rng.choice(["", "$size > 0", "$size != 0", "$size"])
        elif self.output == "ProgramLog":
            self.guard = rng.choice(["$size > 1", "$size >= 2", "1 < $size"])

    @property
    def verdict(self) -> str:
        return "faulty" if self.fault in AT_DESTINATION else "safe"

    def mark(self, code: str, *checks: str) -> str:
        return code + "".join(f"  {self.dialect.comment} {MARK}{c}" for c in checks)

    def fetch(self, to: str) -> str:
        checks = [AT_FETCH[self.fault]] if self.fault in AT_FETCH else []
        # C has no read-only storage of a computed size.
        if self.fault is Fault.READ_ONLY and "{n}" not in self.storage[0]:
            checks.append("undersized-buffer")
        return self.mark(self.dialect.fetch.format(output=self.output, to=to), *checks)

    def render(self, name: str, changes: Change, rng: random.Random) -> str:
        d = self.dialect
        allocate, to, release = self.storage

        def block(steps: list[str]) -> str:
            steps = [step for step in steps if step]
            for _ in range(3 if Change.BRANCH in changes else 0):
                noise = rng.choice(d.noise).format(k=rng.randrange(1, 64))
                steps.insert(rng.randrange(len(steps) + 1), noise)
            return indent("\n".join(steps))

        helpers = []
        query = d.query.format(output=self.queried)
        fetch = self.fetch(to)
        if Change.EXTRACT in changes:
            which = rng.choice(["query", "fetch", "query fetch"])
            if "query" in which:
                body = f"{query}\nreturn $size{';' if d.end else ''}"
                helpers += [d.query_helper[0], indent(body), d.end]
                query = d.query_helper[1]
            if "fetch" in which:
                helpers += [d.fetch_helper[0], indent(self.fetch("$buffer")), d.end]
                fetch = d.fetch_helper[1].format(to=to)

        show = d.show.format(text=to) if self.output == "ProgramLog" else ""
        retrieve = [allocate.format(n=self.length), fetch, show, release]
        if self.guard:
            test = d.condition.format(test=self.guard)
            retrieve = ["\n".join([test, block(retrieve), d.end])]
        build = d.compile_unchecked if self.fault is Fault.UNCHECKED else d.compile
        steps = [d.create, build, query, *retrieve, d.destroy]
        if self.fault is Fault.STALE_SIZE:
            steps[1:3] = [query, build]
        elif self.fault is Fault.LEAK:
            steps = [self.mark(d.create, "handle-leak"), *steps[1:-1]]
        elif self.fault is Fault.DESTROYED:
            steps.append(self.mark(d.use, "invalid-handle"))

        # Many programs share a file, so each has helpers of its own.
        names = {each: each for each in NAMES}
        names |= {f"helper_{role}": f"{name}_{role}" for role in ("query", "fetch")}
        if Change.RENAME in changes:
            words = rng.sample(WORDS, len(names))
            names = {
                old: word if old in NAMES else f"{word}_{name}"
                for old, word in zip(names, words, strict=True)
            }
        parts = [*helpers, d.function.format(name=name), block(steps), d.end, ""]
        return PLACEHOLDER.sub(lambda found: names[found[1]], "\n".join(parts))
