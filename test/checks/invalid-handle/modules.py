from hip import hip


def lookup_after_unload(code):
    _, module = hip.hipModuleLoadData(code)
    hip.hipModuleUnload(module)
    return hip.hipModuleGetFunction(module, b"k")  # FINDING: 'module' is already unloaded
