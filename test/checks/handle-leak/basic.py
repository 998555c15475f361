import contextlib
import sys
import weakref

from cuda.bindings import nvrtc, nvvm


def check(result):
    status, *values = result
    if status != 0:
        raise RuntimeError(status)
    return values[0] if values else None


def never_destroyed(source):
    _, prog = nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], [])  # FINDING:
    (status,) = nvrtc.nvrtcCompileProgram(prog, 0, [])
    return status
    # CHECK-FIXES-LABEL: def never_destroyed
    # CHECK-FIXES: nvrtc.nvrtcDestroyProgram(prog)
    # CHECK-FIXES-NEXT: return status


def checker_raises(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    # FINDING: when the compile fails
    # CHECK-FIXES: finally:
    # CHECK-FIXES-NEXT: check(nvrtc.nvrtcDestroyProgram(prog))
    check(nvrtc.nvrtcCompileProgram(prog, 0, []))
    check(nvrtc.nvrtcDestroyProgram(prog))


def binding_raises(ir):
    prog = nvvm.create_program()  # FINDING: when the compile fails
    nvvm.add_module_to_program(prog, ir, len(ir), "module")
    nvvm.compile_program(prog, 0, [])
    nvvm.destroy_program(prog)


def with_finally(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    try:
        check(nvrtc.nvrtcCompileProgram(prog, 0, []))
    finally:
        nvrtc.nvrtcDestroyProgram(prog)


def with_exit_stack(source):
    with contextlib.ExitStack() as stack:
        prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
        stack.callback(nvrtc.nvrtcDestroyProgram, prog)
        check(nvrtc.nvrtcCompileProgram(prog, 0, []))


@contextlib.contextmanager
def program(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    try:
        yield prog
    finally:
        nvrtc.nvrtcDestroyProgram(prog)


def with_finalizer(source, owner):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    weakref.finalize(owner, nvrtc.nvrtcDestroyProgram, prog)


def failure_exits(source):
    prog = check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))
    if nvrtc.nvrtcCompileProgram(prog, 0, [])[0] != 0:
        sys.exit(1)
    nvrtc.nvrtcDestroyProgram(prog)


def returned(source):
    return check(nvrtc.nvrtcCreateProgram(source, b"k.cu", 0, [], []))


script = check(nvrtc.nvrtcCreateProgram(b"", b"k.cu", 0, [], []))
check(nvrtc.nvrtcCompileProgram(script, 0, []))
