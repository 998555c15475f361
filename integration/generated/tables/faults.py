"""The faults that are planted. FAULTS, at the end, has a row for each check."""

from dataclasses import replace

from ..pieces import Holes, Piece, everywhere, in_sections
from .call_faults import (
    BAD_OPTION,
    BINDING_MISUSE,
    DANGLING,
    TEMP_NAME,
    VERSION,
    WRONG_IMAGE,
)


def _of(
    check: str, weight: float, pieces: list[Piece], section: str = ""
) -> list[Piece]:
    """Shares a check's weight among its faults."""
    total = sum(piece.weight for piece in pieces)
    return [
        replace(
            piece,
            check=check,
            weight=weight * piece.weight / total,
            section=piece.section or section,
        )
        for piece in pieces
    ]


_FIXED = "«6144¦65536»"
_ARRAY = {"@_alloc": f"char $@[{_FIXED}];", "@_free": "", "?@_len": "sizeof($@)"}
_UNQUERIED = {"@_query": "", "?@_size": "$nothing"}
_LONG = Piece("", inputs="long-@")

UNDERSIZED = [
    *in_sections(
        [
            everywhere("fixed-size", {"@_room": _FIXED}, _LONG),
            everywhere("unqueried", {"@_room": _FIXED} | _UNQUERIED, _LONG),
            Piece("array", native=_ARRAY, needs="@-pointer", inputs="long-@", weight=2),
            Piece(
                "unqueried-array",
                native=_ARRAY | _UNQUERIED,
                needs="@-pointer",
                inputs="long-@",
            ),
            Piece(
                "named-size",
                native={"+prelude": f"#define @_limit {_FIXED}", "@_room": "@_limit"},
                py={"+prelude": f"@_limit = {_FIXED}", "@_room": "@_limit"},
                inputs="long-@",
            ),
            Piece(
                "capped",
                native={"@_room": "«$@_size < 6144 ? $@_size : 6144¦$@_size»"},
                py={"@_room": "«min($@_size, 6144)¦$@_size»"},
                inputs="long-@",
            ),
            everywhere(
                "one-short",
                {"@_room": "$@_size« - 1¦»"},
                Piece("", bars="@-string size-one", mends="printed code"),
            ),
            Piece(
                "reserved",
                cxx={"@_alloc": "$@_type $@;\n$@.«reserve¦resize»($@_size);"},
                mends="printed",
            ),
            Piece(
                "one-char",
                cxx={
                    "@_alloc": "char *$@ = new char«($@_size)¦[$@_size]»;",
                    "@_free": "delete«¦[]» $@;",
                },
                needs="@-new",
                weight=0.5,
            ),
        ]
    ),
    everywhere(
        "size-of-cubin",
        {"code_sizer": "nvrtcGet«CUBIN¦PTX»Size"},
        Piece("", needs="ptx", inputs="long-ptx", mends="printed code", section="code"),
    ),
    Piece(
        "no-spare-byte",
        native={
            "+link_uses": "size_t errors_size;\n"
            "nvJitLinkGetErrorLogSize(linker, &errors_size);\n"
            "char *errors = (char *)malloc(errors_size«¦ + 1»);\n"
            "nvJitLinkGetErrorLog(linker, errors);\n"
            "fputs(errors, stdout);\nfree(errors);"
        },
        section="link",
    ),
]


# While the shared space is a NUL, print() separates its arguments with that.
_SHARED = "shared_byte printed"


def _immutable(name: str, value: str, weight: float = 1) -> Piece:
    """Where a log's size can be 1, this may be CPython's shared object."""
    holes = {"@_value": value}
    return Piece(name, py=holes, gives="@-immutable", weight=weight, mends=_SHARED)


CONST = in_sections(
    [
        _immutable("spaces", '«b" " * $@_size¦bytes($@_size)»', 3),
        _immutable("zeros", 'b"\\0" * $@_size'),
        _immutable("bytes", "bytes($@_size)"),
        _immutable("encoded", '«(" " * $@_size).encode()¦bytes($@_size)»', 0.5),
        replace(_immutable("padded", 'b" " * ($@_size + 1)', 0.4), bars="ptx-stripped"),
        Piece(
            "c-str",
            cxx={"@_destination": "«const_cast<char *>($@.c_str())¦&$@[0]»"},
            needs="@-string",
            weight=2,
        ),
        Piece(
            "const-string",
            cxx={
                "@_alloc": "«const ¦»$@_type $@($@_size, ' ');",
                "@_destination": "«(char *)$@.data()¦&$@[0]»",
            },
            needs="@-string",
        ),
    ]
)

ALIASED = [
    *(
        Piece(
            name,
            py={"log_value": f"«{value}¦bytes($log_size)»"},
            needs="size-one",
            gives="log-immutable",
            mends=_SHARED,
            section="log",
        )
        for name, value in {
            "shared-space": 'b" " * $log_size',
            "shared-encoded": 'bytes(" " * $log_size, "utf-8")',
        }.items()
    ),
    *in_sections(
        [
            Piece(
                "copy-on-write",
                cxx={
                    "@_alloc": "const std::string @_blank($@_size, '\\0');\n"
                    "$@_type $@ = @_blank;",
                    "@_destination": "«(char *)$@.c_str()¦&$@[0]»",
                    "+@_uses": 'printf("blank=%d\\n", @_blank[0]);',
                },
                needs="@-string",
                flags="-D_GLIBCXX_USE_CXX11_ABI=0",
                mends="printed",
                weight=0.2,
            )
        ]
    ),
]


def _guard(
    name: str, native: Holes | None, py: Holes | None, weight: float = 1
) -> Piece:
    """A guard may silence what prints the empty log, and nothing else."""
    native_show = {"log_show": "«$log_print¦if ($log_size > 1) {\n  $log_print\n}»"}
    py_show = {"log_show": "«$log_print¦if $log_size > 1:\n    $log_print»"}
    return Piece(
        name,
        native=native and native | native_show,
        py=py and py | py_show,
        weight=weight,
        needs="guarded-by-return" if "log_is_empty" in (native or {}) else "guarded",
        gives="size-one",
        mends="printed",
    )


def _wrong_test(name: str, test: str, weight: float = 1) -> Piece:
    return _guard(name, {"log_test": test}, {"log_test": test}, weight)


_LOG_MACRO = """\
#define SHOW_LOG(program) \\
  do { \\
    size_t length; \\
    nvrtcGetProgramLogSize(program, &length); \\
    if (length«¦ > 1») { \\
      char *message = (char *)malloc(length); \\
      nvrtcGetProgramLog(program, message); \\
      puts(message); \\
      free(message); \\
    } \\
  } while (0)"""

GUARD = [
    Piece(
        "guard-in-macro",
        native={"+prelude": _LOG_MACRO, "log_section": "SHOW_LOG(prog);"},
        mends="printed",
        weight=0.4,
    ),
    _guard("no-guard", {"log_guarded": "$log_body"}, {"log_guarded": "$log_body"}, 6),
    _wrong_test("above-zero", "$log_size > 0", 2),
    _wrong_test("not-zero", "$log_size != 0"),
    _wrong_test("truth", "$log_size"),
    _wrong_test("zero-below", "0 < $log_size", 0.4),
    _guard(
        "returns-at-zero",
        {"log_is_empty": "$log_size == 0"},
        {"log_is_empty": "not $log_size"},
    ),
    _guard(
        "second-variable",
        {
            "log_guarded": "size_t wanted = $log_size;\n"
            "if (wanted > 0) {\n  $log_body\n}"
        },
        {"log_guarded": "wanted = $log_size\nif wanted > 0:\n    $log_body"},
        0.5,
    ),
    _guard(
        "walrus",
        None,
        {
            "log_query": "",
            "log_test": "($log_size := $checker(nvrtc.nvrtcGetProgramLogSize(prog))) > 0",
        },
        0.7,
    ),
]

_LEAK = Piece("", bars="finally")
LEAK = [
    everywhere(
        "leak-on-failure",
        {"failure_destroy": ""},
        replace(_LEAK, gives="failure-leaks", weight=2),
    ),
    everywhere(
        "leak-on-success",
        {"success_destroy": ""},
        replace(_LEAK, gives="success-leaks"),
    ),
    everywhere("leak-on-early-exit", {"early_destroy": ""}, replace(_LEAK, weight=0.5)),
    everywhere(
        "leak-always",
        {"destroy": ""},
        replace(_LEAK, gives="failure-leaks success-leaks", weight=3),
    ),
]

_WRITTEN = Piece("", needs="ptx file", mends="code")
TRAILING_NUL = [
    replace(
        _WRITTEN,
        name="nul-written",
        native={"code_count": "$code_size«¦ - 1»"},
        py={"code_bytes": "$code«¦[:-1]»"},
        weight=3,
    ),
    replace(_WRITTEN, name="nul-in-length", cxx={"code_count": "$code_len«¦ - 1»"}),
    Piece(
        "nul-streamed",
        cxx={
            "code_sink": "std::ofstream out($code_file);\n"
            "out << $code«¦.substr(0, $code.size() - 1)»;\nout.close();"
        },
        py={
            "code_sink": 'with open($code_file, "w") as out:\n'
            "    out.write($code.decode()«¦[:-1]»)\nresult = None"
        },
        needs="ptx code-string|code-bytearray",
        mends="code",
    ),
    Piece(
        "nul-before-footer",
        cxx={
            "code_sink": "std::string text($code_ptr, $code_size«¦ - 1»);\n"
            'text += "// end\\n";\nuseCode(text.data(), text.size());'
        },
        py={"code_sink": 'result = $code.decode()«¦[:-1]» + "// end\\n"'},
        needs="ptx",
        mends="code",
    ),
]

_CUT = Piece("", needs="cubin", mends="code", gives="breaks-code")
TRUNCATED = [
    replace(
        _CUT,
        name="cut-by-strlen",
        native={"code_count": "«strlen($code_ptr)¦$code_size»"},
    ),
    replace(
        _CUT,
        name="cut-by-one",
        native={"code_count": "$code_size« - 1¦»"},
        py={"code_bytes": "$code«[:-1]¦[:]»"},
        weight=2,
    ),
    replace(
        _CUT,
        name="cut-by-string",
        cxx={"code_string": "std::string($code_ptr«¦, $code_size»)"},
    ),
    replace(
        _CUT,
        name="cut-by-pop",
        cxx={
            "code_sink": "«$code.pop_back();¦»\nuseCode($code_ptr, $code_len);",
        },
        mends="code printed",
        weight=0.5,
    ),
    replace(
        _CUT,
        name="cut-by-copy",
        native={
            "code_sink": "char *image = (char *)malloc($code_size« - 1¦»);\n"
            "memcpy(image, $code_ptr, $code_size« - 1¦»);\n"
            "useCode(image, $code_size« - 1¦»);\nfree(image);"
        },
        weight=0.4,
    ),
    replace(
        _CUT,
        name="cut-like-text",
        native={
            "code_sizer": "(debug ? nvrtcGetPTXSize : nvrtcGetCUBINSize)",
            "code_getter": "(debug ? nvrtcGetPTX : nvrtcGetCUBIN)",
            "code_count": "$code_size - «1¦(debug != 0)»",
        },
        py={
            "code_query": "if debug:\n    ! $code_size = nvrtc.nvrtcGetPTXSize(prog)\n"
            "else:\n    ! $code_size = nvrtc.nvrtcGetCUBINSize(prog)",
            "code_fetch": "if debug:\n    ! nvrtc.nvrtcGetPTX(prog, $code)\n"
            "else:\n    ! nvrtc.nvrtcGetCUBIN(prog, $code)",
            "code_bytes": "$code[:«-1¦-1 if debug else None»]",
        },
        inputs="debug",
        weight=0.4,
    ),
]

# The mended vectors keep their length, with a zero behind their end.
_ZERO_BEHIND = "«¦text.push_back('\\0');\ntext.pop_back();»"
_VECTOR = {"link_ptr": "text.data()", "link_size": "text.size()"}
UNTERMINATED = [
    Piece(
        "unterminated-file",
        native={
            "link_text": '$save_code\nFILE *in = fopen($code_file, "rb");\n'
            "if (!in)\n  abort();\nfseek(in, 0, SEEK_END);\n"
            "size_t text_size = ftell(in);\nrewind(in);\n"
            "char *text = (char *)malloc(text_size«¦ + 1»);\n"
            "if (!text || fread(text, 1, text_size, in) != text_size)\n  abort();\n"
            "«¦text[text_size] = 0;»\nfclose(in);\nremove($code_file);",
            "link_ptr": "text",
            "link_size": "text_size",
            "link_free": "free(text);",
        },
        weight=2,
    ),
    Piece(
        "unterminated-stream",
        cxx=_VECTOR
        | {
            "link_text": "$save_code\n"
            "std::ifstream in($code_file, std::ios::binary | std::ios::ate);\n"
            "std::vector<char> text(in.tellg());\nin.seekg(0);\n"
            f"in.read(text.data(), text.size());\n{_ZERO_BEHIND}\nremove($code_file);"
        },
    ),
    Piece(
        "unterminated-copy",
        cxx=_VECTOR
        | {
            "link_text": "std::vector<char> text($code_ptr, $code_ptr + $code_size - 1);\n"
            + _ZERO_BEHIND
        },
    ),
]

FAULTS = [
    *_of("undersized-buffer", 18, UNDERSIZED),
    *_of("const-buffer", 16, CONST),
    *_of("aliased-buffer", 5, ALIASED),
    *_of("missing-log-guard", 20, GUARD, "log"),
    *_of("handle-leak", 16, LEAK, "handle"),
    *_of("trailing-nul", 7, TRAILING_NUL, "code"),
    *_of("truncated-binary", 7, TRUNCATED, "code"),
    *_of("unterminated-text", 3, UNTERMINATED, "link"),
    *_of("binding-misuse", 2, BINDING_MISUSE, "options"),
    *_of("wrong-image", 2, WRONG_IMAGE),
    *_of("bad-option", 4, BAD_OPTION, "options"),
    *_of("dangling-pointer", 2, DANGLING, "name"),
    *_of("temp-name-cleanup", 3, TEMP_NAME, "file"),
    *_of("version-test", 2, VERSION, "version"),
]
