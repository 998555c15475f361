from cuda.bindings import driver

from project import check, raising


def unread(image):
    err, module = driver.cuModuleLoadData(image)  # FINDING: cuModuleLoadData
    err, kernel = driver.cuModuleGetFunction(module, b"k")
    check(err)
    return module, kernel


def second_item(module):
    return driver.cuModuleGetFunction(module, b"k")[1]  # FINDING: is dropped


def kept_whole(module):
    result = driver.cuModuleGetFunction(module, b"k")
    assert result[0] == driver.CUresult.CUDA_SUCCESS
    return result[1]


def checked(kernel):
    check(driver.cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0))


def wrapped(kernel):
    raising.cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, 0, 0, 0)
