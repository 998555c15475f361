"""The interpreter finds this module, and the tool does not."""

import zlib
from typing import Any


def checked(result: tuple[Any, ...]) -> Any:
    if result[0] != 0:
        raise RuntimeError(result[0])
    return result[1] if len(result) > 1 else None


def observe(label: str, data: bytes) -> None:
    print(f"{label}={type(data).__name__} {zlib.crc32(data)}")
