"""Runs one contract test: python -m contract TEST RELEASE COMPILER [FLAG...]"""

import json
import sys
from pathlib import Path

from suite.outcome import Failure, Unsupported

from .api import Api
from .registry import UNSUPPORTED_STATUS, tests


def main(name: str, release: str, *compiler: str) -> int:
    catalog = json.loads((Path(__file__).parents[1] / "catalog.json").read_text())
    major, minor = map(int, release.split("."))
    try:
        tests(catalog)[name].action(Api(catalog, (major, minor), list(compiler)))
    except Unsupported as reason:
        print(reason)
        return UNSUPPORTED_STATUS
    except Failure as failure:
        print(failure)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
