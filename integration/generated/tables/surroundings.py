"""Dialects, styles of checking a call, and the layout of the text."""

from .. import layout
from ..pieces import Piece

DIALECTS = [
    Piece("usual-dialect", c={}, cxx={}, py={}, weight=4),
    Piece("c++11", cxx={}, flags="-std=c++11"),
    Piece(
        "c89",
        c={},
        flags="-std=c89 -D_DEFAULT_SOURCE -Werror=vla "
        "-Werror=declaration-after-statement",
        gives="declared-first",
        layout=layout.declare_first,
        weight=1.5,
    ),
]

_SUCCESS = "nvrtc.nvrtcResult.NVRTC_SUCCESS"
_WRAPPED = {"call": "$checker(%call)", "query": "%name = $checker(%call)"}

CHECKING = [
    Piece(
        "check-of-its-own",
        native={
            "+prelude": """\
#define NVRTC_CHECK(call) \\
  do { \\
    if ((call) != NVRTC_SUCCESS) \\
      abort(); \\
  } while (0)""",
            "call": "NVRTC_CHECK(%call);",
        },
        py=_WRAPPED
        | {
            "checker": "check",
            "+helpers": f"def check(outcome):\n    if outcome[0] != {_SUCCESS}:\n"
            "        raise RuntimeError(outcome[0])\n"
            "    return outcome[1] if len(outcome) > 1 else None\n",
        },
        weight=5,
    ),
    Piece(
        "unchecked",
        native={"call": "%call;"},
        py={"call": "%call", "query": "_, %name = %call"},
        weight=3,
    ),
    Piece(
        "checked-in-place",
        native={"call": "if (%call != NVRTC_SUCCESS)\n  abort();"},
        py={
            "call": f"(err,) = %call\nassert err == {_SUCCESS}",
            "query": f"err, %name = %call\nassert err == {_SUCCESS}",
        },
        weight=2,
    ),
    Piece(
        "checked-out-of-view",
        native={"call": "PROJECT_CHECK(%call);"},
        py=_WRAPPED | {"checker": "checked"},
        weight=0.7,
    ),
]

INCLUDES = [
    Piece("needed-includes", native={}, py={}),
    Piece("usual-includes", cxx={}, weight=4),
]

CHOICES = {"dialect": DIALECTS, "checking": CHECKING, "includes": INCLUDES}

# Layouts apply in this order.
SURROUNDINGS = [
    Piece("werror", native={}, flags="-Werror"),
    Piece("unseen-header", native={"succeed": "return PROJECT_OK;"}, weight=0.4),
    Piece(
        "quiet-arm",
        native={"log_step": "#ifndef QUIET\n$log_section\n#endif"},
        needs="log-inline",
        bars="declared-first",
        weight=0.5,
    ),
    Piece(
        "verbose-arm",
        native={
            "+compiled": '#ifdef VERBOSE\nputs("compiled");\n#else\n(void)arch;\n#endif'
        },
        unseen_flags="-DVERBOSE",
        weight=0.5,
    ),
    Piece(
        "uses-first",
        native={"code_reads": "$code_uses\n$code_sink"},
        py={"code_reads": "$code_uses\n$code_sink"},
        bars="code-returned",
        weight=0.5,
    ),
    Piece(
        "declarators",
        native={},
        gives="declared-first",
        layout=layout.join_declarators,
    ),
    Piece("direct-return", py={}, layout=layout.return_directly, weight=2),
    Piece("unbraced", native={}, layout=layout.drop_braces),
    Piece("semicolons", native={}, py={}, layout=layout.join_statements, weight=0.7),
    Piece("inner-comments", native={}, layout=layout.comment_inside, weight=0.4),
    Piece("trailing-comments", native={}, py={}, layout=layout.comment_behind),
    Piece("comments", native={}, py={}, layout=layout.comment_above, weight=2),
    Piece("tabs", native={}, py={}, layout=layout.indent_with_tabs, weight=0.4),
]
