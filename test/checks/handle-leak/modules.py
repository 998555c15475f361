from cuda.bindings import driver


def lost(image):
    _, module = driver.cuModuleLoadData(image)  # FINDING: call cuModuleUnload
    # NO-FIX:
    _, kernel = driver.cuModuleGetFunction(module, b"k")
    driver.cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0)


def as_a_number(image):
    _, module = driver.cuModuleLoadData(image)
    return int(module)


class Owner:
    def __init__(self, image):
        _, self.module = driver.cuModuleLoadData(image)  # STRICT: never unloads it
