from pathlib import Path

import cupy as cp
import loader
from loader import shift


def imported(out):
    shift((1,), (1,), (out,))  # FINDING: takes 2 arguments
    loader.load("shift")((1,), (1,), (cp.zeros(4), 1))  # FINDING: float64


def beside(out):
    source = (Path(__file__).parent / "shift.cu").read_text()
    cp.RawKernel(source, "shift")((1,), (1,), (out,))  # FINDING: takes 2 arguments


def missing(out):
    cp.RawKernel(open("none.cu").read(), "shift")((1,), (1,), (out,))
