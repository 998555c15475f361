"""The kernel is two imports away, and only the form of its call shows it."""

import cupy as cp
from relay import moved


def relayed():
    moved((1,), (1,), (cp.zeros(4, "float32"),))  # FINDING: takes 2 arguments
