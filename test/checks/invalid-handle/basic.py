import pytest
from cuda.bindings import nvjitlink, nvrtc


def none_to_lowered_name():
    return nvrtc.nvrtcGetLoweredName(None, b"k<int>")  # FINDING: before NVRTC 12.2


def created_on_one_path(source, cached):
    prog = None
    if not cached:
        _, prog = nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], [])
    nvrtc.nvrtcAddNameExpression(prog, b"k<int>")  # FINDING: is null on this path
    return prog


def created_when_missing(source, prog=None):
    if prog is None:
        _, prog = nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], [])
    nvrtc.nvrtcAddNameExpression(prog, b"k<int>")
    return prog


def asked_after_destroy(prog):
    nvrtc.nvrtcDestroyProgram(prog)  # NOTE: it is destroyed here
    return nvrtc.nvrtcGetPTXSize(prog)[1]  # FINDING: can only fail


def name_after_destroy(prog):
    nvrtc.nvrtcDestroyProgram(prog)
    return nvrtc.nvrtcGetLoweredName(prog, b"k<int>")  # FINDING: may crash


def destroyed_twice(prog):
    nvrtc.nvrtcDestroyProgram(prog)
    nvrtc.nvrtcDestroyProgram(prog)  # STRICT: destroy it once


def linker_destroyed_twice(linker):
    nvjitlink.destroy(linker)
    nvjitlink.destroy(linker)  # FINDING: may crash


def test_old_releases_skipped():
    _, major, minor = nvrtc.nvrtcVersion()
    if (major, minor) < (12, 2):
        pytest.skip("older NVRTC crashes on a null program")
    status, _ = nvrtc.nvrtcGetLoweredName(None, b"k<int>")
    assert status == nvrtc.nvrtcResult.NVRTC_ERROR_INVALID_PROGRAM


def test_every_release():
    status, _ = nvrtc.nvrtcGetLoweredName(None, b"k<int>")  # FINDING: before NVRTC 12.2
    assert status == nvrtc.nvrtcResult.NVRTC_ERROR_INVALID_PROGRAM


def expects_the_error():
    status, _ = nvrtc.nvrtcGetPTXSize(None)
    assert status == nvrtc.nvrtcResult.NVRTC_ERROR_INVALID_PROGRAM
