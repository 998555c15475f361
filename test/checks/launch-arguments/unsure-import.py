from typing import TYPE_CHECKING

from cupy import RawKernel

if TYPE_CHECKING:
    import numpy

fill = RawKernel('extern "C" __global__ void fill(float level) {}', "fill")


def only_for_types():
    fill((1,), (32,), (1.5,))  # FINDING: a Python float
    # NO-FIX:


def imported_here():
    import numpy as np

    fill((1,), (32,), (2.5,))  # FINDING: a Python float
    # CHECK-FIXES: fill((1,), (32,), (np.float32(2.5),))
