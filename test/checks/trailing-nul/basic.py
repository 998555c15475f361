from pathlib import Path

from cuda.bindings import nvrtc


def written_to_file(prog, path):
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)
    with open(path, "wb") as file:
        file.write(ptx)  # FINDING: written to a file with its terminator
        # CHECK-FIXES: file.write(ptx[:-1])


def written_through_pathlib(prog, path):
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)
    Path(path).write_text(ptx.decode())  # FINDING: written to a file


def stripped_first(prog, path):
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)
    Path(path).write_bytes(ptx.rstrip(b"\0"))


def only_spaces_stripped(prog, path):
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)
    Path(path).write_text(ptx.decode().strip())  # FINDING: written to a file


def footer_appended(prog):
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)
    return ptx.decode() + "// end\n"  # FINDING: text is appended


def footer_formatted(prog):
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)
    return f"{ptx.decode()}// end\n"  # FINDING: text is appended


def returned_as_text(prog):
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)  # STRICT: keeps its terminator
    return ptx.decode()


def returned_as_image(prog):
    ptx = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
    nvrtc.nvrtcGetPTX(prog, ptx)
    return bytes(ptx)


def text_or_binary(prog, path, sass):
    if sass:
        code = bytearray(nvrtc.nvrtcGetCUBINSize(prog)[1])
        nvrtc.nvrtcGetCUBIN(prog, code)
    else:
        code = bytearray(nvrtc.nvrtcGetPTXSize(prog)[1])
        nvrtc.nvrtcGetPTX(prog, code)
    Path(path).write_bytes(code)  # FINDING: written to a file
    # NO-FIX:
