import numpy as np
from cuda.bindings import driver

from helpers import check


def rebound(kernel, count):
    args = [np.array(count, dtype=np.uint32)]
    args = np.array([item.ctypes.data for item in args], dtype=np.uint64)
    check(driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args.ctypes.data, 0))  # FINDING: argument 1


def kept_in_list(kernel, count):
    args = [np.array(count, dtype=np.uint32)]
    slots = np.array([item.ctypes.data for item in args], dtype=np.uint64)
    check(driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, slots.ctypes.data, 0))


def kept_by_name(kernel, count):
    cells = np.array(count, dtype=np.uint32)
    args = np.array([item.ctypes.data for item in [cells]], dtype=np.uint64)
    check(driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args.ctypes.data, 0))


def kept_elsewhere(kernel, count, keep):
    args = [np.array(count, dtype=np.uint32)]
    keep(args[0])
    args = np.array([item.ctypes.data for item in args], dtype=np.uint64)
    check(driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, args.ctypes.data, 0))
