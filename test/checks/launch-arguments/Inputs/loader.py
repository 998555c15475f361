import os

import cupy


def load(name):
    with open(os.path.join(os.path.dirname(__file__), name + ".cu")) as source:
        return cupy.RawKernel(source.read(), name)


shift = load("shift")
