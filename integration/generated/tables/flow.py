"""The control flow around the log, the code and the handle."""

from ..pieces import Piece, in_sections

GUARDS = [
    Piece(
        "guarded",
        native={"log_guarded": "if ($log_test) {\n  $log_body\n}"}
        | {"log_test": "$log_size > 1"},
        py={"log_guarded": "if $log_test:\n    $log_body", "log_test": "$log_size > 1"},
        weight=5,
    ),
    Piece(
        "guarded-by-return",
        native={"log_guarded": "if ($log_is_empty)\n  return;\n$log_body"}
        | {"log_is_empty": "$log_size <= 1"},
        py={"log_guarded": "if $log_is_empty:\n    return\n$log_body"}
        | {"log_is_empty": "$log_size <= 1"},
        needs="log-in-helper",
        weight=2,
    ),
    Piece(
        "guarded-after-fetch",
        native={
            "log_guarded": "$log_body",
            "log_show": "if ($log_ptr[0] != '\\0') {\n  $log_print\n}",
        },
        py={"log_guarded": "$log_body", "log_show": "if $log[0]:\n    $log_print"},
        gives="size-one",
    ),
]

_PARAMETERS = "nvrtcProgram prog, const char *arch, int debug"

SETTINGS = [
    Piece("inline", native={}, py={}, weight=5),
    Piece(
        "in-branch",
        native={"@_step": "if (source[0] != '\\0') {\n  $@_section\n}"},
        py={"@_step": "result = None\nif source:\n    $@_section"},
    ),
    Piece(
        "in-loop",
        native={
            "@_step": "int @_pass;\nfor (@_pass = 0; @_pass < 2; ++@_pass) {\n"
            "  $@_section\n}"
        },
        py={"@_step": "for _pass in range(2):\n    $@_section"},
        weight=0.5,
    ),
    Piece(
        "in-switch",
        native={
            "@_step": "switch (debug) {\ncase 2:\n  break;\ndefault: {\n"
            "  $@_section\n  break;\n}\n}"
        },
        weight=0.4,
    ),
    Piece(
        "in-try",
        cxx={
            "@_step": "try {\n  $@_section\n} catch (const std::bad_alloc &) {\n"
            "  abort();\n}"
        },
        py={"@_step": "try:\n    $@_section\nexcept MemoryError:\n    sys.exit(3)"},
        weight=0.5,
    ),
]

LOG_SETTINGS = [
    Piece(
        "log-in-helper",
        native={
            "+helpers": "static void show_log(nvrtcProgram prog, int debug) {\n"
            "  $log_section\n}\n",
            "log_step": "show_log(prog, debug);",
        },
        py={
            "+helpers": "def show_log(prog, debug):\n    $log_section\n",
            "log_step": "show_log(prog, debug)",
        },
        weight=4,
    ),
    Piece(
        "log-in-closure",
        cxx={"log_step": "const auto show = [&] {\n  $log_section\n};\nshow();"},
        py={"log_step": "def show():\n    $log_section\n\nshow()"},
        weight=0.5,
    ),
    Piece(
        "log-on-request",
        native={
            "log_step": "if (debug || status != NVRTC_SUCCESS) {\n  $log_section\n}"
        },
        py={"log_step": "if debug or status != 0:\n    $log_section"},
        inputs="debug",
    ),
]

CODE_SETTINGS = [
    Piece(
        "code-in-helper",
        native={
            "+helpers": f"static void emit_code({_PARAMETERS}) {{\n  $code_section\n}}\n",
            "code_step": "emit_code(prog, arch, debug);",
        },
        py={
            "+helpers": "def get_code(prog, debug):\n    $code_section\n"
            "    return result\n",
            "code_step": "result = get_code(prog, debug)",
        },
        weight=3,
    ),
    Piece(
        "code-returned",
        cxx={
            "+helpers": f"static std::string get_code({_PARAMETERS}) {{\n"
            "  $code_section\n  return $code_string;\n}\n",
            "code_reads": "$code_uses",
            "code_step": "const std::string image = get_code(prog, arch, debug);\n"
            "useCode(image.data(), image.size());",
        },
        needs="code-owned code-handed-on",
        weight=6,
    ),
]

LIFETIMES = [
    Piece("two-exits", native={}, py={}, weight=5),
    Piece(
        "three-exits",
        native={
            "early_exit": 'if (debug) {\n  puts("checked only");\n  $early_destroy\n'
            "  $cleanup\n  return 0;\n}"
        },
        py={
            "early_exit": 'if debug:\n    print("checked only")\n    $early_destroy\n'
            "    $cleanup\n    return None"
        },
        inputs="debug",
        weight=2,
    ),
    Piece(
        "throws",
        cxx={"fail": 'throw std::runtime_error("compilation failed");'},
        weight=3,
    ),
    Piece(
        "jumps",
        c={
            "+naming": "int failed = 0;",
            "failure_exit": "$failure_destroy\nfailed = 1;\ngoto done;",
            "success_exit": "$success_destroy\n$destroyed\ndone:\n$cleanup\n"
            "return failed;",
        },
        weight=2,
    ),
    Piece(
        "finally",
        py={
            "lifetime": "try:\n    $work\nfinally:\n    $destroy",
            "failure_destroy": "",
            "success_destroy": "",
        },
        weight=2,
    ),
]

CHOICES = {
    "guard": GUARDS,
    "log-setting": in_sections(SETTINGS, ["log"]) + LOG_SETTINGS,
    "code-setting": in_sections(SETTINGS, ["code"]) + CODE_SETTINGS,
    "lifetime": LIFETIMES,
}
