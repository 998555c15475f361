import ctypes

from cuda.bindings import driver

lib = ctypes.CDLL("libcuda.so")


def bytes_keep_a_terminator():
    with open("kernel.ptx", "rb") as file:
        return driver.cuModuleLoadData(file.read())


def ctypes_buffer_of_exact_size(module):
    with open("kernel.ptx", "rb") as file:
        ptx = file.read()
    image = ctypes.create_string_buffer(ptx, len(ptx))
    lib.cuModuleLoadData(ctypes.byref(module), image)  # FINDING: has no terminator


def ctypes_buffer_adds_one(module):
    with open("kernel.ptx", "rb") as file:
        image = ctypes.create_string_buffer(file.read())
    lib.cuModuleLoadData(ctypes.byref(module), image)
