"""The sound program that every other starts from, and its basic variants."""

from ..pieces import SECTIONS, Holes, Piece

_EMPTY = "prelude helpers naming created compiled early_exit lookup destroyed cleanup"
_EMPTY_IN_SECTION = ("before", "ready", "uses", "free", "after")


def _both_sections(holes: Holes) -> Holes:
    return {
        key.replace("@", section): text.replace("@", section)
        for section in SECTIONS
        for key, text in holes.items()
    }


_COMMON = {
    **dict.fromkeys(_EMPTY.split(), ""),
    **_both_sections({f"@_{name}": "" for name in _EMPTY_IN_SECTION}),
    **_both_sections(
        {
            "@_step": "$@_section",
            "@_size": "${@}_size",
            "@_room": "$@_size",
            "@_sizer": "${@_getter}Size",
            "@_body": "$@_alloc\n$@_ready\n$@_fetch\n$@_reads\n$@_free",
        }
    ),
    "log": "log",
    "log_text": "$log_ptr",
    "log_getter": "nvrtcGetProgramLog",
    "log_section": "$log_before\n$log_query\n$log_guarded\n$log_after",
    "log_reads": "$log_show\n$log_uses",
    "log_show": "$log_print",
    "code_section": "$code_before\n$code_query\n$code_body\n$code_after",
    "code_reads": "$code_sink\n$code_uses",
    "failure_destroy": "$destroy",
    "success_destroy": "$destroy",
    "early_destroy": "$destroy",
    "lifetime": "$work",
    "program_name": "name",
}

_NATIVE = {
    "program": """\
#include "Host.h"

$prelude

$helpers

int compileKernel(const char *source, const char *name, const char *arch, int debug) {
  $naming
  nvrtcProgram prog;
  ! nvrtcCreateProgram(&prog, source, $program_name, 0, NULL, NULL)
  $created
  $lifetime
}""",
    "work": """\
$options
nvrtcResult status = nvrtcCompileProgram(prog, $option_count, $option_list);
$compiled
$log_step
if (status != NVRTC_SUCCESS) {
  $failure_exit
}
$early_exit
$code_step
$lookup
$success_exit""",
    "failure_exit": "$failure_destroy\n$cleanup\n$fail",
    "success_exit": "$success_destroy\n$destroyed\n$cleanup\n$succeed",
    "fail": "return 1;",
    "succeed": "return 0;",
    "destroy": "! nvrtcDestroyProgram(&prog)",
    "options": 'const char *options[] = {"--fmad=false", arch};',
    "option_count": "2",
    "option_list": "options",
    **_both_sections(
        {
            "@_query": "size_t $@_size;\n! $@_sizer(prog, &$@_size)",
            "@_fetch": "! $@_getter(prog, $@_destination)",
            "@_destination": "$@_ptr",
        }
    ),
}

_PYTHON = {
    "program": """\
from cuda.bindings import nvrtc
from helper import CompileError

$prelude

$helpers

def compile_kernel(source, name, arch, debug):
    $naming
    ! prog = nvrtc.nvrtcCreateProgram(source, $program_name.encode(), 0, [], [])
    $created
    $lifetime""",
    "work": """\
$options
(status,) = nvrtc.nvrtcCompileProgram(prog, $option_count, options)
$compiled
$log_step
if status != nvrtc.nvrtcResult.NVRTC_SUCCESS:
    $failure_destroy
    $cleanup
    $fail
$early_exit
$code_step
$lookup
$success_destroy
$destroyed
$cleanup
$succeed""",
    "fail": 'raise CompileError("compilation failed")',
    "succeed": "return result",
    "destroy": "! nvrtc.nvrtcDestroyProgram(prog)",
    "options": 'options = [b"--fmad=false", arch]',
    "option_count": "len(options)",
    **_both_sections(
        {
            "@_query": "! $@_size = nvrtc.$@_sizer(prog)",
            "@_fetch": "! nvrtc.$@_getter(prog, $@)",
        }
    ),
}

SKELETON = Piece("skeleton", native=_COMMON | _NATIVE, py=_COMMON | _PYTHON)

# Only text is read as a C string: to read a CUBIN so would be one more fault.
_PTX = {
    "code_text": "$code_ptr",
    "code": "ptx",
    "code_getter": "nvrtcGetPTX",
    "code_file": '"kernel.ptx"',
}
_CUBIN = {
    "code": "cubin",
    "code_getter": "nvrtcGetCUBIN",
    "code_file": '"kernel.cubin"',
}
_STRING = {"code_string": "std::string($code_ptr, $code_count)"}

OUTPUTS = [
    Piece(
        "ptx",
        native=_PTX | _STRING | {"code_count": "$code_size - 1"},
        py=_PTX | {"code_bytes": "$code[: $code_size - 1]"},
        weight=3,
    ),
    Piece("ptx-sliced", py=_PTX | {"code_bytes": "$code[:-1]"}, gives="ptx"),
    Piece(
        "ptx-stripped",
        native=_PTX | _STRING | {"code_count": "strlen($code_ptr)"},
        py=_PTX | {"code_bytes": '$code.rstrip(b"\\0")'},
        gives="ptx",
        weight=2,
    ),
    Piece(
        "cubin",
        native=_CUBIN | _STRING | {"code_count": "$code_size"},
        py=_CUBIN | {"code_bytes": "$code"},
        weight=3,
    ),
]

_OPEN = 'FILE *out = fopen($code_file, "wb");\nif (!out)\n  abort();\n'
_REQUIRE = "if ({} != NVJITLINK_SUCCESS)\n  abort();\n".format

SINKS = [
    Piece(
        "code-handed-on",
        native={"code_sink": "useCode($code_ptr, $code_count);"},
        py={"code_sink": "result = bytes($code_bytes)"},
        weight=2,
    ),
    Piece("code-as-is", py={"code_sink": "result = $code_bytes"}),
    Piece(
        "code-as-text",
        native={"code_sink": "useText($code_ptr);"},
        py={"code_sink": "result = $code_bytes.decode()"},
        needs="ptx",
    ),
    Piece(
        "code-written",
        native={
            "code_sink": _OPEN + "fwrite($code_ptr, 1, $code_count, out);\nfclose(out);"
        },
        py={
            "code_sink": 'with open($code_file, "wb") as out:\n'
            "    out.write($code_bytes)\nresult = None"
        },
        gives="file",
        weight=2,
    ),
    Piece(
        "code-write-checked",
        native={
            "code_sink": _OPEN
            + "if (fwrite($code_ptr, 1, $code_count, out) != $code_count)\n"
            "  abort();\nfclose(out);"
        },
        py={
            "code_sink": 'with open($code_file, "wb") as out:\n'
            "    written = out.write($code_bytes)\n"
            "assert written == len($code_bytes)\nresult = None"
        },
        gives="file",
        weight=0.4,
    ),
    Piece(
        "code-streamed",
        cxx={
            "code_sink": "std::ofstream out($code_file, std::ios::binary);\n"
            "out.write($code_ptr, $code_count);\nout.close();"
        },
        py={"code_sink": "Path($code_file).write_bytes($code_bytes)\nresult = None"},
        gives="file",
    ),
    Piece(
        "code-copied",
        cxx={
            "code_sink": "const std::string image = $code_string;\n"
            "useCode(image.data(), image.size());"
        },
    ),
    Piece(
        "code-to-numpy",
        py={"code_sink": "result = np.char.array($code)"},
        needs="ptx code-immutable",
        weight=0.5,
    ),
    Piece(
        "code-linked",
        native={
            "code_sink": "$link_text\nnvJitLinkHandle linker;\n"
            + _REQUIRE("nvJitLinkCreate(&linker, 1, link_options)")
            + _REQUIRE(
                'nvJitLinkAddData(linker, NVJITLINK_INPUT_PTX, $link_ptr, $link_size, "k")'
            )
            + _REQUIRE("nvJitLinkComplete(linker)")
            + "$link_uses\nsize_t linked_size;\n"
            + _REQUIRE("nvJitLinkGetLinkedCubinSize(linker, &linked_size)")
            + "char *linked = (char *)malloc(linked_size);\n"
            + _REQUIRE("nvJitLinkGetLinkedCubin(linker, linked)")
            + "nvJitLinkDestroy(&linker);\nuseCode(linked, linked_size);\n"
            "free(linked);\n$link_free",
            "+code_before": "const char *link_options[] = {arch};",
            "link_text": "",
            "link_ptr": "$code_ptr",
            "link_size": "$code_count",
            "link_uses": "",
            "link_free": "",
            "save_code": _OPEN
            + "fwrite($code_ptr, 1, $code_count, out);\nfclose(out);",
        },
        needs="ptx",
        bars="c89",
        weight=0.2,
    ),
]

PRINTERS = [
    Piece(
        "log-labelled",
        native={"log_print": 'printf("compiler log: %s\\n", $log_ptr);'},
        py={"log_print": 'print("compiler log:", $log.decode().rstrip("\\0"))'},
        weight=3,
    ),
    Piece(
        "log-bare",
        native={"log_print": "puts($log_ptr);"},
        py={"log_print": "print($log.decode())"},
    ),
    Piece(
        "log-to-stderr",
        native={"log_print": 'fprintf(stderr, "warning: %s\\n", $log_ptr);'},
        py={
            "log_print": 'message = $log.rstrip(b"\\0").decode()\n'
            'print(f"warning: {message}", file=sys.stderr)'
        },
        weight=2,
    ),
    Piece(
        "log-streamed",
        cxx={"log_print": 'std::cerr << "log: " << $log_ptr << std::endl;'},
        py={"log_print": 'sys.stdout.write($log[:-1].decode() + "\\n")'},
        weight=2,
    ),
    Piece(
        "log-streamed-whole",
        cxx={"log_print": "std::cout << $log << '\\n';"},
        needs="log-string",
    ),
]

CHOICES = {"output": OUTPUTS, "sink": SINKS, "printer": PRINTERS}
