"""What the Python and Cython cases import, as the samples import their helpers."""

from typing import Any


class CompileError(Exception):
    """The source was refused, and the log has been printed."""


def check(result: tuple[Any, ...]) -> Any:
    """Unpacks what a function of cuda.bindings returns."""
    if result[0] != 0:
        raise RuntimeError(f"CUDA error {result[0]!r}")
    return result[1] if len(result) > 1 else None


def check_status(status: int) -> None:
    if status != 0:
        raise RuntimeError(f"CUDA error {status}")
