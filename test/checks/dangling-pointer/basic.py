from cuda.bindings import driver, nvrtc


def name_is_a_copy(prog, module):
    _, name = nvrtc.nvrtcGetLoweredName(prog, b"k<int>")
    nvrtc.nvrtcDestroyProgram(prog)
    return driver.cuModuleGetFunction(module, name)


def image_after_destroy(link):
    _, image, _size = driver.cuLinkComplete(link)
    driver.cuLinkDestroy(link)
    return driver.cuModuleLoadData(image)  # FINDING: the linked image is used after


def image_before_destroy(link):
    _, image, _size = driver.cuLinkComplete(link)
    _, module = driver.cuModuleLoadData(image)
    driver.cuLinkDestroy(link)
    return module
