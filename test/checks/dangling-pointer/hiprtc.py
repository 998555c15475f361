from hip import hip, hiprtc


def name_after_destroy(prog, module):
    _, name = hiprtc.hiprtcGetLoweredName(prog, b"k<int>")
    hiprtc.hiprtcDestroyProgram(prog.createRef())
    return hip.hipModuleGetFunction(module, name)  # FINDING: the lowered name is used after


def name_copied(prog, module):
    _, name = hiprtc.hiprtcGetLoweredName(prog, b"k<int>")
    name = str(name).encode()
    hiprtc.hiprtcDestroyProgram(prog.createRef())
    return hip.hipModuleGetFunction(module, name)


if __name__ == "__main__":
    _, link = hiprtc.hiprtcLinkCreate(0, None, None)
    _, image, _ = hiprtc.hiprtcLinkComplete(link)
    hip.hipModuleLoadData(image)
    hiprtc.hiprtcLinkDestroy(link)
