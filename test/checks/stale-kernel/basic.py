import functools
import hashlib
import os

from cuda.bindings import driver, nvrtc
from elsewhere import flags_for

CACHE = {}
BY_NAME = {}
TABLES = {}


def build(source, flags):
    _, prog = nvrtc.nvrtcCreateProgram(source.encode(), b"k.cu", 0, [], [])
    nvrtc.nvrtcCompileProgram(prog, len(flags), flags)
    _, size = nvrtc.nvrtcGetCUBINSize(prog)
    image = bytearray(size)
    nvrtc.nvrtcGetCUBIN(prog, image)
    nvrtc.nvrtcDestroyProgram(prog)
    return image


def left_out(source, flags):
    if source not in CACHE:
        CACHE[source] = build(source, flags)  # FINDING: leaves out 'flags'
    return CACHE[source]


def by_control(source, fast):
    flags = []
    if fast:
        flags.append(b"--use_fast_math")
    key = hashlib.sha1(source.encode()).hexdigest()
    found = CACHE.get(key)
    if found is None:
        found = CACHE.setdefault(key, build(source, flags))  # FINDING: 'fast'
    return found


def part_of_source(name, folder, flags):
    if name not in CACHE:
        with open(os.path.join(folder, name)) as text:
            CACHE[name] = build(text.read(), flags)  # FINDING: 'flags'
    return CACHE[name]


def counted():
    number = 0
    named(number, "__global__ void a() {}")
    number += 1
    named(number, "__global__ void b() {}")
    number += 1
    named(number, "__global__ void c() {}")


def on_disk(source, arch):
    path = os.path.join("store", hashlib.sha1(source.encode()).hexdigest())
    if os.path.exists(path):
        with open(path, "rb") as old:
            return old.read()
    image = build(source, [f"-arch=sm_{arch}".encode()])
    with open(path, "wb") as new:
        new.write(image)  # FINDING: 'arch'
    return image


def named(name, source):
    if name not in BY_NAME:
        BY_NAME[name] = build(source, [])
    return BY_NAME[name]


def add():
    return named("k", "__global__ void add() {}")


def other():
    return named("other", "__global__ void other() {}")


def scale():
    return named("k", "__global__ void scale() {}")  # FINDING: a different source


def name_alone(name, source):
    if name not in CACHE:
        CACHE[name] = build(source, [])  # STRICT: chooses the source
    return CACHE[name]


def any_context(source):
    if source not in CACHE:
        _, module = driver.cuModuleLoadData(build(source, []))
        CACHE[source] = module  # STRICT: one context only
    return CACHE[source]


def in_key(source, flags):
    key = (source, tuple(flags))
    if key not in CACHE:
        CACHE[key] = build(source, flags)
    return CACHE[key]


def in_digest(source, flags):
    digest = hashlib.sha1(source.encode())
    for flag in flags:
        digest.update(flag)
    key = digest.hexdigest()
    if key not in CACHE:
        CACHE[key] = build(source, flags)
    return CACHE[key]


def table_for_each(source, arch):
    table = TABLES.setdefault(arch, {})
    if source not in table:
        table[source] = build(source, [f"-arch=sm_{arch}".encode()])
    return table[source]


def in_entry(source, flags):
    if source not in CACHE or CACHE[source][0] != flags:
        CACHE[source] = (flags, build(source, flags))
    return CACHE[source][1]


def unknown_flags(source, request):
    if source not in CACHE:
        CACHE[source] = build(source, flags_for(request))
    return CACHE[source]


def forced(source, force):
    if force or source not in CACHE:
        CACHE[source] = build(source, [b"-O3"])
    return CACHE[source]


def never_looked_up(source, flags):
    CACHE[source] = build(source, flags)


def output_file(source, flags, path):
    with open(path, "wb") as new:
        new.write(build(source, flags))


@functools.cache
def all_arguments(source, flags):
    return build(source, flags)


class Store:
    def __init__(self, source, flags):
        self.source, self.flags = source, flags
        self.images = {}
        self.image = None

    def fixed(self, source):
        if source not in self.images:
            self.images[source] = build(source, self.flags)
        return self.images[source]

    def emptied(self, source, flags):
        if flags != self.flags:
            self.images.clear()
        if source not in self.images:
            self.images[source] = build(source, flags)
        return self.images[source]

    def attribute(self, flags):
        if self.image is None:
            self.image = build(self.source, flags)  # FINDING: ignores 'flags'
        return self.image
