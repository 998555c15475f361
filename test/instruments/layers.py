"""Check that includes point one way, down the table of layers."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# From the top. A file may include from its own folder and from lower rows.
# After a colon come the parsers whose headers the folder may include.
LAYERS = """
tools/cujit-tidy
tools/lsp
tools/audit          tools/plugin:clang       tools/launcher
checks               lib/report               lib/cxx/parse:clang
lib/analysis         lib/python:tree_sitter   lib/cxx:clang        lib/tidy:clang
lib/fix
lib/models           lib/kernel:clang
lib/ir
lib/api              lib/flags                lib/pages            lib/files
"""
# These belong to another layer than their folder does.
PLACED_ELSEWHERE = {
    "lib/analysis/caches": "lib/analysis",
    "lib/analysis/queries": "lib/analysis",
    "lib/cxx/slice": "lib/cxx/parse",
    "lib/python/launch": "lib/python",
    "lib/fix/rewrites": "lib/fix",
    # The types that every layer reports in. It includes nothing of ours.
    "lib/report/Finding.h": "lib/api",
}
# The plugin is built without tree-sitter, so what it links cannot use lib/python.
FORBIDDEN = {"lib/python": {"checks", "lib/cxx/parse", "tools/plugin"}}
# Executor.h is for Checks.cpp, which runs the checks.
SEEN_BY_CHECKS = {
    f"lib/analysis/{name}.h"
    for name in ("Queries", "Observer", "CompileOptions", "Program", "Executor")
}

ROWS = [row.split() for row in LAYERS.strip().splitlines()]
DEPTH = {cell.split(":")[0]: depth for depth, row in enumerate(ROWS) for cell in row}
PARSER = {cell.split(":")[0]: cell.partition(":")[2] for row in ROWS for cell in row}
INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)')


def layer_of(path: str) -> str:
    folder = path.rpartition("/")[0]
    return PLACED_ELSEWHERE.get(path) or PLACED_ELSEWHERE.get(folder, folder)


def may_include(layer: str, header: str) -> bool:
    top = header.split("/")[0]
    if top in ("clang", "clang-tidy", "tree_sitter"):
        return PARSER[layer] == top.removesuffix("-tidy")
    if top not in ("lib", "checks", "tools"):
        return top != ".."
    target = layer_of(header)
    if layer == "checks" and target == "lib/analysis":
        return header in SEEN_BY_CHECKS
    if layer in FORBIDDEN.get(target, ()):
        return False
    return target == layer or DEPTH.get(target, -1) > DEPTH[layer]


def problems(root: Path) -> Iterator[str]:
    for top in ("lib", "checks", "tools"):
        for file in sorted((root / top).rglob("*")):
            if (
                file.suffix not in (".h", ".cpp", ".def")
                or "node_modules" in file.parts
            ):
                continue
            path = file.relative_to(root).as_posix()
            layer = layer_of(path)
            if layer not in DEPTH:
                yield f"{path}: its folder is in no layer"
                continue
            for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
                found = INCLUDE.match(line)
                if found and not may_include(layer, found[1]):
                    yield f"{path}:{number}: {layer} may not include {found[1]}"


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]))) or 0)
