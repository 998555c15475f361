"""Gives a program the includes or imports that its text calls for."""

import re

#: What many C++ files start with. Builds precompile these.
USUAL = ("fstream", "iostream", "stdexcept", "string", "vector")

_NATIVE = {
    "<nvrtc.h>": "nvrtc",
    "<nvJitLink.h>": "nvJitLink",
    "<stdio.h>": "",
    "<stdlib.h>": "",
    "<string.h>": r"\b(str[a-z]{3}|mem[a-z]{3})\(",
    "<unistd.h>": "unlink",
    "<fstream>": "fstream",
    "<iostream>": "std::c(out|err)",
    "<memory>": "unique_ptr",
    "<new>": "bad_alloc",
    "<stdexcept>": "runtime_error",
    "<string>": "std::(to_)?string",
    "<vector>": "std::vector",
    '"project_config.h"': "PROJECT_",
}
_PYTHON = {
    "import contextlib": r"contextlib\.",
    "import os": r"\bos\.",
    "import sys": r"\bsys\.",
    "import tempfile": r"tempfile\.",
    "from pathlib import Path": r"\bPath\(",
    "import numpy as np": r"\bnp\.",
    "from project_support import checked": r"\bchecked\(",
    "from project_support import observe": r"\bobserve\(",
}


def includes_for(text: str, language: str, usual: bool) -> list[str]:
    if language == "py":
        return [line for line, sign in _PYTHON.items() if re.search(sign, text)]
    return [
        f"#include {header}"
        for header, sign in _NATIVE.items()
        if re.search(sign, text) or (usual and header[1:-1] in USUAL)
    ]
