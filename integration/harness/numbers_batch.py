"""Calls run() of each program named, in one process, and prints the results as JSON.

A number in the wrong type misleads a kernel, but leaves the context usable.
"""

import json
import runpy
import sys


def result_of(path: str) -> dict[str, object]:
    try:
        read, seen = runpy.run_path(path)["run"]()
    except Exception as error:
        return {"error": f"{type(error).__name__}: {error}"}
    return {"read": read, "seen": seen}


if __name__ == "__main__":
    print(json.dumps({path: result_of(path) for path in sys.argv[1:]}))
