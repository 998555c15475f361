"""What the log and the code are fetched into."""

from ..pieces import SECTIONS, Piece, in_sections

_POINTER = {"@_ptr": "$@", "@_free": "free($@);"}
_CONTAINER = {"@_len": "$@.size()"}

BUFFERS = [
    Piece(
        "malloc",
        native=_POINTER | {"@_alloc": "char *$@ = (char *)malloc($@_room);"},
        gives="@-pointer",
        weight=2,
    ),
    Piece(
        "calloc",
        c=_POINTER
        | {"@_alloc": "char *$@ = calloc($@_room, 1);\nif (!$@)\n  abort();"},
        gives="@-pointer",
    ),
    Piece(
        "vector",
        cxx=_CONTAINER
        | {
            "@_type": "std::vector<char>",
            "@_alloc": "std::vector<char> $@($@_room);",
            "@_ptr": "$@.data()",
        },
        gives="@-owned",
        weight=4,
    ),
    Piece(
        "string",
        cxx=_CONTAINER
        | {
            "@_type": "std::string",
            "@_alloc": "std::string $@($@_room, '\\0');",
            "@_destination": "&$@[0]",
            "@_ptr": "$@.c_str()",
        },
        gives="@-owned",
        weight=3,
    ),
    Piece(
        "string-outside",
        cxx=_CONTAINER
        | {
            "+@_before": "std::string $@;",
            "@_alloc": "$@.resize($@_room);",
            "@_destination": "&$@[0]",
            "@_ptr": "$@.c_str()",
        },
        gives="@-owned @-string",
    ),
    Piece(
        "new",
        cxx={
            "@_alloc": "char *$@ = new char[$@_room];",
            "@_ptr": "$@",
            "@_free": "delete[] $@;",
        },
        gives="@-pointer",
    ),
    Piece(
        "unique-ptr",
        cxx={
            "@_alloc": "std::unique_ptr<char[]> $@(new char[$@_room]);",
            "@_ptr": "$@.get()",
        },
        gives="@-owned",
        weight=0.7,
    ),
    Piece(
        "bytearray",
        py={"@_alloc": "$@ = $@_value", "@_value": "bytearray($@_room)"},
        weight=5,
    ),
    Piece(
        "annotated",
        py={"@_alloc": "$@: bytes = $@_value", "@_value": "bytearray($@_room)"},
        weight=0.5,
    ),
    Piece(
        "wrapped",
        py={
            "@_alloc": "$@ = (\n    $@_value  # filled in below\n)",
            "@_value": "bytearray($@_room)",
        },
        weight=0.5,
    ),
]

CHOICES = {f"{name}-buffer": in_sections(BUFFERS, [name]) for name in SECTIONS}
