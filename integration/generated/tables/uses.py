"""Further uses of the buffer, its size, a status and the handle.

A line that starts with `length=` shows how long a buffer is. It may not change,
but nothing says what it should be on an input that the faulty program dies on.
"""

from ..pieces import Piece, in_sections

_GUARD = "missing-log-guard"
_LENGTH = "undersized-buffer trailing-nul"
_TYPE = "const-buffer aliased-buffer"
_ALL = f"{_GUARD} {_LENGTH} {_TYPE}"

OF_EITHER = [
    Piece(
        "size-printed",
        native={"+@_uses": 'printf("size=%d\\n", (int)$@_size);'},
        py={"+@_uses": 'print(f"size={$@_size}")'},
        hazard_to=_GUARD,
    ),
    Piece(
        "size-printed-after",
        native={"+@_after": 'printf("reported=%d\\n", (int)$@_size);'},
        py={"+@_after": 'print(f"reported={$@_size}")'},
    ),
    Piece(
        "size-stored",
        native={
            "+@_before": "size_t @_total = 0;",
            "+@_uses": "@_total += $@_size;",
            "+@_after": 'printf("total=%d\\n", (int)@_total);',
        },
        py={
            "+@_before": "@_stats = {}",
            "+@_uses": '@_stats["size"] = $@_size',
            "+@_after": 'print("total=", @_stats)',
        },
        hazard_to=_GUARD,
    ),
    Piece(
        "size-compared",
        native={"+@_after": 'if ($@_size > 300)\n  puts("that was long");'},
        py={"+@_after": 'if $@_size > 300:\n    print("that was long")'},
    ),
    Piece(
        "length-printed",
        native={"+@_uses": 'printf("length=%d\\n", (int)$@_len);'},
        py={"+@_uses": 'print(f"length={len($@)}")'},
        hazard_to=f"{_GUARD} {_LENGTH}",
    ),
    Piece(
        "cleared",
        native={"+@_ready": "memset($@_destination, 0, $@_room);"},
        needs="@-pointer",
        bars="@-array @-unqueried-array @-one-char",
        hazard_to="undersized-buffer",
    ),
    Piece(
        "cleared-whole",
        native={"+@_ready": "memset($@, 0, sizeof($@));"},
        needs="@-array|@-unqueried-array",
        hazard_to="undersized-buffer",
    ),
    Piece(
        "default-text",
        native={"+@_ready": 'strcpy($@_destination, "nothing has been fetched yet");'},
        needs="@-fixed-size|@-array|@-named-size|@-unqueried|@-unqueried-array",
        hazard_to="undersized-buffer",
    ),
    Piece(
        "indexed",
        native={"+@_uses": 'printf("length=%d\\n", $@_ptr[4000] != 1);'},
        py={"+@_uses": 'print(f"length={$@[4000] != 1}")'},
        needs="@-fixed-size|@-named-size|@-unqueried",
        hazard_to="undersized-buffer",
    ),
    Piece(
        "searched",
        native={"+@_uses": 'if (strstr($@_text, "spare"))\n  puts("mentions spare");'},
        py={"+@_uses": 'if b"spare" in $@:\n    print("mentions spare")'},
    ),
    Piece(
        "copied",
        cxx={
            "+@_before": 'std::string @_copy = "unset";',
            "+@_uses": "@_copy = $@_text;",
            "+@_after": 'printf("copy=%d\\n", (int)@_copy.size());',
        },
        py={
            "+@_before": "@_copy = None",
            "+@_uses": "@_copy = $@[:4]",
            "+@_after": 'print(f"copy={@_copy}")',
        },
        hazard_to=f"{_GUARD} {_TYPE}",
    ),
    Piece(
        "observed",
        native={"+@_uses": 'observe("@", $@_text, strlen($@_text));'},
        py={"+@_uses": 'observe("length", $@)'},
        hazard_to=_ALL,
    ),
    Piece(
        "hashed",
        py={"+@_uses": 'print("known=", $@ in {b"": 1})'},
        needs="@-immutable",
        hazard_to=_ALL,
    ),
    Piece(
        "type-tested",
        py={"+@_uses": 'print("bytes=", isinstance($@, bytes))'},
        hazard_to=f"{_GUARD} {_TYPE}",
    ),
    Piece(
        "extended-alias",
        py={"+@_uses": '@_more = $@\n@_more += b"!"\nprint(f"length={len($@)}")'},
        needs="@-immutable",
        hazard_to=_ALL,
    ),
    Piece(
        "status-printed",
        native={
            "@_fetch": "nvrtcResult @_status = $@_getter(prog, $@_destination);",
            "+@_uses": 'printf("fetch=%d\\n", (int)@_status);',
        },
        py={
            "@_fetch": "(@_status,) = nvrtc.$@_getter(prog, $@)",
            "+@_uses": 'print(f"fetch={int(@_status)}")',
        },
        hazard_to=_GUARD,
    ),
    Piece(
        "status-kept",
        native={
            "+@_before": "int @_outcome = -1;",
            "@_fetch": "@_outcome = $@_getter(prog, $@_destination);",
            "+@_after": 'printf("outcome=%d\\n", @_outcome);',
        },
        py={
            "+@_before": "@_outcome = None",
            "@_fetch": "(@_outcome,) = nvrtc.$@_getter(prog, $@)",
            "+@_after": 'print("outcome=", @_outcome)',
        },
        hazard_to=_GUARD,
    ),
    Piece(
        "in-other-arm",
        native={
            "+@_uses": '#ifdef TRACED\nprintf("length=%d\\n", (int)$@_len);\n#endif'
        },
        unseen_flags="-DTRACED",
        hazard_to=f"{_GUARD} {_LENGTH}",
    ),
    Piece(
        "in-unseen-macro",
        native={"+@_uses": "PROJECT_TRACE($@);"},
        hazard_to=f"{_GUARD} undersized-buffer",
    ),
]

OF_THE_LOG = [
    Piece(
        "journalled",
        native={
            "+log_before": 'FILE *record = fopen("builds.txt", "a");',
            "+log_uses": 'fprintf(record, "%d: %s\\n", debug, $log_ptr);',
            "+log_after": "fclose(record);",
        },
        bars="guarded-by-return",
        hazard_to=_GUARD,
    ),
    Piece(
        "appended-to-file",
        native={
            "+log_uses": 'FILE *journal = fopen("build.log", "a");\nif (journal) {\n'
            '  fprintf(journal, "built: %s\\n", $log_ptr);\n  fclose(journal);\n}'
        },
        py={
            "+log_uses": 'with open("build.log", "a") as journal:\n'
            '    print("built:", $log.decode().rstrip("\\0"), file=journal)'
        },
        hazard_to=_GUARD,
    ),
    Piece(
        "with-flag",
        native={"+log_uses": 'printf("debug=%d log=%s\\n", debug, $log_ptr);'},
        py={"+log_uses": 'print(f"debug={debug}", $log.decode().rstrip("\\0"))'},
        hazard_to=_GUARD,
    ),
    Piece(
        "ends-a-line",
        native={
            "+log_before": 'printf("debug=%d", debug);',
            "+log_uses": 'printf(" %s\\n", $log_ptr);',
            "+log_after": 'printf("step=%d\\n", debug);',
        },
        needs="log-to-stderr",
        hazard_to=_GUARD,
        weight=0.5,
    ),
    Piece(
        "ends-a-colour",
        native={
            "+log_before": 'printf("\\033[33mdebug=%d\\n", debug);',
            "+log_uses": 'printf("%s\\033[0m\\nstep=1\\n", $log_ptr);',
        },
        hazard_to=_GUARD,
        weight=0.5,
    ),
    Piece(
        "before-a-trailer",
        native={"+log_uses": 'printf("%s\\n%s\\n", $log_ptr, "done=1");'},
        hazard_to=_GUARD,
        weight=0.5,
    ),
    Piece(
        "captured",
        py={
            "+log_before": "import io\ncaptured = io.StringIO()",
            "+log_uses": "with contextlib.redirect_stdout(captured):\n"
            '    print("log:", $log.decode().rstrip("\\0"))',
            "+log_after": 'print("captured=", captured.getvalue()[:4])',
        },
        hazard_to=_GUARD,
        weight=0.5,
    ),
    Piece(
        "counted",
        native={
            "+log_before": "int shown = 0;",
            "+log_uses": "++shown;",
            "+log_after": 'printf("shown=%d\\n", shown);',
        },
        py={
            "+log_before": "shown = []",
            "+log_uses": "shown.append(debug)",
            "+log_after": 'print("shown=", shown)',
        },
        hazard_to=_GUARD,
    ),
    Piece(
        "read-afterwards",
        cxx={"+log_after": 'printf("length=%d\\n", (int)$log.size());'},
        py={"+log_after": 'print(f"length={len($log)}")'},
        needs="log-string-outside|log-bytearray no-guard",
        hazard_to=_GUARD,
    ),
]

_NATIVE_PROBE = """\
static int log_length(nvrtcProgram prog) {
  size_t length = 0;
  return nvrtcGetProgramLogSize(prog, &length) == NVRTC_SUCCESS ? (int)length : -1;
}
"""
_PYTHON_PROBE = """\
def log_length(prog):
    outcome, length = nvrtc.nvrtcGetProgramLogSize(prog)
    return length if outcome == 0 else -1
"""

OF_THE_HANDLE = in_sections(
    [
        Piece(
            "in-failure",
            c={"+helpers": _NATIVE_PROBE, "fail": "return log_length(prog) > 0;"},
            cxx={
                "+helpers": _NATIVE_PROBE,
                "fail": "throw std::runtime_error(std::to_string(log_length(prog)));",
            },
            py={
                "+helpers": _PYTHON_PROBE,
                "fail": "raise CompileError(log_length(prog))",
            },
            needs="failure-leaks",
            hazard_to="handle-leak",
        ),
        Piece(
            "in-result",
            native={
                "+helpers": _NATIVE_PROBE,
                "succeed": "return log_length(prog) < 0;",
            },
            py={
                "+helpers": _PYTHON_PROBE,
                "succeed": "return result if log_length(prog) > 0 else None",
            },
            needs="success-leaks",
            hazard_to="handle-leak",
        ),
        Piece(
            "on-exit",
            cxx={
                "+helpers": _NATIVE_PROBE
                + "\nstruct Reporter {\n  nvrtcProgram &watched;\n"
                '  ~Reporter() { printf("log=%d\\n", log_length(watched)); }\n};\n',
                "+created": "const Reporter reporter{prog};",
            },
            py={
                "+helpers": _PYTHON_PROBE,
                "lifetime": 'try:\n    $work\nfinally:\n    print("log=", log_length(prog))',
            },
            needs="leak-always",
            hazard_to="handle-leak",
        ),
        Piece(
            "in-context",
            py={
                "+helpers": _PYTHON_PROBE,
                "lifetime": "with contextlib.ExitStack() as stack:\n"
                '    stack.callback(lambda: print("log=", log_length(prog)))\n    $work',
            },
            needs="leak-always",
            hazard_to="handle-leak",
        ),
        Piece(
            "lends-a-name",
            native={
                "+created": '! nvrtcAddNameExpression(prog, "combine")',
                "lookup": "const char *lowered = NULL;\n"
                '! nvrtcGetLoweredName(prog, "combine", &lowered)',
                "succeed": "return puts(lowered) < 0;",
            },
            needs="success-leaks",
            hazard_to="handle-leak",
        ),
        Piece(
            "destroyed-in-other-arm",
            native={"+cleanup": "#ifdef TIDY\nnvrtcDestroyProgram(&prog);\n#endif"},
            unseen_flags="-DTIDY",
            needs="leak-always",
            hazard_to="handle-leak",
        ),
        Piece(
            "status-printed",
            native={"+compiled": 'printf("status=%d\\n", (int)status);'},
            py={"+compiled": 'print(f"status={int(status)}")'},
        ),
    ],
    ["handle"],
)

OF_THE_REST = [
    Piece(
        "parsed-by-end-pointer",
        native={
            "+code_before": "char *code_end = NULL;",
            "+code_uses": "strtol($code_ptr, &code_end, 10);\n"
            'printf("next=%d\\n", *code_end);',
        },
        needs="ptx",
        section="code",
        hazard_to="undersized-buffer",
        weight=0.5,
    ),
    Piece(
        "text-length-printed",
        native={"+link_uses": 'printf("linked=%d\\n", (int)($link_size));'},
        section="link",
        hazard_to="unterminated-text",
    ),
    Piece(
        "name-tested",
        cxx={"+destroyed": "if (lowered == NULL)\n  abort();"},
        needs="name-after-destroy",
        section="name",
        hazard_to="dangling-pointer",
    ),
    Piece(
        "name-reassigned",
        cxx={"+destroyed": 'lowered = "none";\nputs(lowered);'},
        needs="name-after-destroy",
        section="name",
        hazard_to="dangling-pointer",
    ),
]

USES = [
    *in_sections(OF_EITHER),
    *in_sections(OF_THE_LOG, ["log"]),
    *OF_THE_HANDLE,
    *OF_THE_REST,
]
