"""Faults in what the calls are given: options, names, images and versions."""

from dataclasses import replace

from ..pieces import Piece, everywhere

BAD_OPTION = [
    everywhere("count-too-high", {"option_count": "«3¦2»"}, Piece("", weight=3)),
    Piece(
        "count-in-variable",
        native={"+options": "int count = «3¦2»;", "option_count": "count"},
        py={"+options": "count = «3¦2»", "option_count": "count"},
    ),
    Piece(
        "count-of-vector",
        cxx={
            "options": 'const std::vector<const char *> options = {"--fmad=false", arch};',
            "option_count": "«4¦2»",
            "option_list": "options.data()",
        },
    ),
    Piece(
        "count-of-longest",
        cxx={
            "options": 'std::vector<const char *> options = {"--fmad=false"};\n'
            'if (debug)\n  options.push_back("-DFACTOR=3");\noptions.push_back(arch);',
            "option_count": "«3¦(int)options.size()»",
            "option_list": "options.data()",
        },
        py={
            "options": 'options = [b"--fmad=false"]\nif debug:\n'
            '    options.append(b"-DFACTOR=3")\noptions.append(arch)',
            "option_count": "«3¦len(options)»",
        },
        inputs="debug",
    ),
    Piece(
        "count-of-two-lists",
        native={
            "+options": 'const char *stages[] = {"parse", "optimise", "assemble"};\n'
            "int count = 3;",
            "option_count": "«count¦2»",
            "+compiled": 'printf("last=%s\\n", stages[count - 1]);',
        },
        py={
            "+options": "count = 3",
            "option_count": "«count¦2»",
            "+compiled": 'print("last=", ["parse", "optimise", "assemble"][count - 1])',
        },
        weight=0.5,
    ),
    # Right in the build that is run, and wrong in the one that the tool assumes.
    Piece(
        "count-of-other-build",
        native={
            "options": 'const char *options[] = {"--fmad=false",\n#ifdef TUNED\n'
            '    "-DFACTOR=3",\n#endif\n    arch};',
            "option_count": "3",
        },
        unseen_flags="-DTUNED",
        bars="declared-first",
        weight=0.5,
    ),
]

_NAME = {
    "+created": '! nvrtcAddNameExpression(prog, "combine")',
    "lookup": 'const char *lowered = NULL;\n! nvrtcGetLoweredName(prog, "combine", &lowered)\n'
    "«¦const std::string kept = lowered;\nlowered = kept.c_str();»",
}
DANGLING = [
    Piece(
        "name-after-jump",
        cxx={
            "+created": _NAME["+created"],
            "lookup": "«¦std::string kept;»\nconst char *lowered;\n"
            "if (debug) {\n  $destroy\n  goto done;\n}\n"
            '! nvrtcGetLoweredName(prog, "combine", &lowered)\n'
            "«¦lowered = kept.assign(lowered).c_str();»",
            "+destroyed": "puts(lowered);\ndone:",
        },
        inputs="debug",
    ),
    Piece(
        "name-after-destroy",
        cxx=_NAME | {"+destroyed": 'printf("kernel %s\\n", lowered);'},
        weight=3,
    ),
    Piece(
        "name-maybe-missing",
        cxx={
            "+created": 'if (!debug)\n  nvrtcAddNameExpression(prog, "combine");',
            "lookup": 'const char *lowered = NULL;\nnvrtcGetLoweredName(prog, "combine", &lowered);\n'
            '«¦const std::string kept = lowered ? lowered : "";\n'
            "lowered = lowered ? kept.c_str() : NULL;»",
            "+destroyed": 'puts(lowered ? lowered : "no such kernel");',
        },
        inputs="debug",
    ),
]

_MAKE_TEMPORARY = (
    "if (debug) {{\n  int fd = mkstemp(path);\n  if (fd >= 0) {{\n"
    "    close(fd);\n    {} = path;\n  }}\n}}"
).format
_TEMPORARY = Piece("", inputs="debug named-file", mends="files")
_HOLDER = """\
class SourceFile:
    {}
    def __init__(self, name, debug):
        self.name = name
        self.debug = debug
        if debug:
            fd, self.name = tempfile.mkstemp(".cu")
            os.close(fd)

    def close(self):
        if «os.path.exists(self.name)¦self.debug»:
            os.unlink(self.name)
"""
_HELD = {
    "+naming": "file = SourceFile(name, debug)",
    "program_name": "file.name",
    "+cleanup": "file.close()",
}
TEMP_NAME = [
    replace(
        _TEMPORARY,
        name="name-deleted",
        native={
            "+naming": 'char path[] = "tmpXXXXXX";\n' + _MAKE_TEMPORARY("name"),
            "+cleanup": "«¦if (debug)»\nunlink(name);",
        },
        py={
            "+naming": 'if debug:\n    fd, name = tempfile.mkstemp(".cu")\n'
            "    os.close(fd)",
            "+cleanup": "if «os.path.exists(name)¦debug»:\n    os.unlink(name)",
        },
        weight=3,
    ),
    replace(
        _TEMPORARY,
        name="renamed-then-deleted",
        py={
            "+naming": 'if debug:\n    fd, name = tempfile.mkstemp(".cu")\n'
            '    os.close(fd)\n    os.rename(name, name + "h")\n    name += "h"',
            "+cleanup": "if «os.path.exists(name)¦debug»:\n    os.unlink(name)",
        },
        weight=0.5,
    ),
    replace(
        _TEMPORARY,
        name="member-deleted",
        py=_HELD | {"+helpers": _HOLDER.format('"""Names the source."""\n')},
    ),
    replace(
        _TEMPORARY,
        name="slot-deleted",
        py=_HELD | {"+helpers": _HOLDER.format('__slots__ = ("name", "debug")\n')},
        weight=0.5,
    ),
]

_STR_OPTION = 'options = [«¦b»"--fmad=false", arch]'
BINDING_MISUSE = [
    Piece("str-option", py={"options": _STR_OPTION}, weight=2),
    Piece(
        "str-option-named",
        py={"options": 'flag = "--fmad=false"\noptions = [flag«¦.encode()», arch]'},
    ),
    Piece(
        "str-option-shared",
        py={
            "options": 'flags = ["--fmad=false"]\nprint(" ".join(flags))\n'
            "options = [flags[0]«¦.encode()», arch]"
        },
    ),
]

WRONG_IMAGE = [
    Piece(
        "decimal-strings",
        py={"code_sink": "result = np.char.array(«$code¦bytes($code)»).tobytes()"},
        needs="ptx code-bytearray",
        gives="breaks-code",
        mends="code",
        section="code",
    ),
    Piece(
        "container-address",
        cxx={
            "link_text": "std::string text($code_ptr, $code_size - 1);",
            "link_ptr": "«&text¦text.data()»",
            "link_size": "text.size()",
        },
        section="link",
    ),
]

_VERSION = "int major = 0;\nint minor = 0;\n! nvrtcVersion(&major, &minor)\n"
VERSION = [
    Piece(
        name,
        native={"+compiled": _VERSION + f'printf("recent=%d\\n", {native});'},
        py={
            "+compiled": f'_, major, minor = nvrtc.nvrtcVersion()\nprint("recent=", {py})'
        },
        mends="printed",
    )
    for name, native, py in (
        (
            "both-at-least",
            "«major >= 10 && minor >= 10¦major > 10»",
            "«major >= 10 and minor >= 10¦major > 10»",
        ),
        (
            "either-below",
            "!(«major < 10 || minor <= 9¦major < 11»)",
            "not («major < 10 or minor <= 9¦major < 11»)",
        ),
        (
            "in-a-chain",
            "«major >= 10 && minor > 9¦major > 10» && debug",
            "«major >= 10 and minor > 9¦major > 10» and debug",
        ),
    )
]
