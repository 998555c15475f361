from cuda.bindings import nvrtc


def fetch(prog):
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)
    return bytes(ptx)


def cut_if_present(prog):
    ptx = fetch(prog)
    if ptx.endswith(b"\0"):
        ptx = ptx[:-1]
    return ptx + b"// end\n"


def cut_by_last_byte(prog):
    ptx = fetch(prog)
    if ptx[-1] == 0:
        ptx = ptx[:-1]
    return ptx + b"// end\n"


def split_at_the_zero(prog):
    return fetch(prog).split(b"\0", 1)[0] + b"// end\n"


def suffix_removed(prog):
    return fetch(prog).removesuffix(b"\0") + b"// end\n"


def replaced(prog):
    return fetch(prog).decode().replace("\x00", "") + "// end\n"


def helper_keeps_it(prog):
    return fetch(prog) + b"// end\n"  # FINDING: text is appended
