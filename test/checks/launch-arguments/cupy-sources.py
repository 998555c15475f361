import functools
import textwrap
from string import Template

import cupy as cp

PAIR = 'extern "C" __global__ void pair(float *out, int n) {}'


def joined(out):
    source = 'extern "C" __global__ ' "void pair(float *out," + "\tint n) {}\n"
    cp.RawKernel(source, "pair")((1,), (1,), (out,))  # FINDING: pair


def formatted(out, body):
    first = 'extern "C" __global__ void %s(float *out, int n) { %s; }' % ("pair", body)
    cp.RawKernel(first, "pair")((1,), (1,), (out,))  # FINDING: pair
    second = 'extern "C" __global__ void pair({t} *out, int n) {{}}'.format(t="float")
    cp.RawKernel(second, "pair")((1,), (1,), (cp.zeros(4), 4))  # FINDING: float64
    third = textwrap.dedent(PAIR).replace("int n", "float x")
    cp.RawKernel(third, "pair")((1,), (1,), (out, 1.5))  # FINDING: Python float


@functools.lru_cache
def load(name, code, **fields):
    return cp.RawModule(code=Template(code).substitute(**fields)).get_function(name)


def from_factory(out):
    kernel = load("pair", 'extern "C" __global__ void pair(${T} *out, int n) {}', T="float")
    kernel(grid=(1,), block=(1,), args=[out])  # FINDING: pair


TABLE = {name: load(name, PAIR) for name in ("pair",)}
CACHE = {}


def from_tables(out, key):
    TABLE["pair"]((1,), (1,), (out,))  # FINDING: pair
    if key not in CACHE:
        CACHE[key] = cp.RawKernel(PAIR, "pair")
    CACHE[key]((1,), (1,), (out,))  # FINDING: pair


LAZY = None


def prepare():
    global LAZY
    LAZY = cp.RawKernel(PAIR, "pair")


def from_global(out):
    LAZY((1,), (1,), (out,))  # FINDING: pair


class Base:
    def build(self):
        self.kernel = cp.RawKernel(self.code, "pair")


class Derived(Base):
    def __init__(self):
        self.code = PAIR
        self.kernel = None
        self.build()

    def run(self, out):
        self.kernel((1,), (1,), (out,))  # FINDING: pair
