"""A piece is one feature of a program: text for some of the skeleton's holes.

In a piece's text:

  $hole, ${hole}  is what the pieces give that hole. If none does, they do not fit.
  «faulty¦mended»  is a fault, and the least change that mends it.
  ! call           is an NVRTC call, and `! size = call` a Python query, to be
                   written in the program's style of checking.
  @                is `log` or `code`, in a piece made for each by `in_sections`.

A key that starts with `+` adds lines to a hole; any other replaces its text.
A fault, use or surrounding fits only if the program has all the holes that it
fills, except those whose key starts with `?`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

Holes = dict[str, str]
LANGUAGES = ("c", "cxx", "py")
SECTIONS = ("log", "code")


@dataclass(frozen=True)
class Piece:
    name: str
    #: A piece exists in the languages that it has text for; `native` is C and C++.
    native: Holes | None = None
    c: Holes | None = None
    cxx: Holes | None = None
    py: Holes | None = None
    weight: float = 1
    #: Names of pieces. Each word must be present; `a|b` asks for either.
    needs: str = ""
    #: Names of pieces that must be absent.
    bars: str = ""
    #: Further names that the piece answers to in `needs` and `bars`.
    gives: str = ""
    #: Inputs to run beside clean, warning and error; see suite/inputs.py.
    inputs: str = ""
    #: For the compiler and the tool, and for the compiler alone.
    flags: str = ""
    unseen_flags: str = ""
    #: The part of the program that the piece belongs to.
    section: str = ""
    #: Checks whose obvious rewrite of that section this piece makes harmful.
    hazard_to: str = ""
    #: Changes the finished lines, given the language.
    layout: Callable[[list[str], str], list[str]] | None = field(
        default=None, compare=False
    )
    #: For a fault, the check that should report it.
    check: str = ""
    #: For a fault, what its mending changes in a run that does not die; see runs.py.
    mends: str = ""

    def holes(self, language: str) -> Holes | None:
        own: Holes | None = getattr(self, language)
        if language == "py" or self.native is None:
            return own
        return self.native | (own or {})


def in_sections(pieces: Iterable[Piece], only: Iterable[str] = SECTIONS) -> list[Piece]:
    def place(piece: Piece, section: str) -> Piece:
        def fill(holes: Holes | None) -> Holes | None:
            return holes and {
                key.replace("@", section): text.replace("@", section)
                for key, text in holes.items()
            }

        return replace(
            piece,
            name=f"{section}-{piece.name}",
            section=section,
            native=fill(piece.native),
            c=fill(piece.c),
            cxx=fill(piece.cxx),
            py=fill(piece.py),
            needs=piece.needs.replace("@", section),
            bars=piece.bars.replace("@", section),
            gives=piece.gives.replace("@", section),
            inputs=piece.inputs.replace("@", "ptx" if section == "code" else section),
        )

    return [place(piece, section) for piece in pieces for section in only]


def everywhere(name: str, holes: Holes, like: Piece) -> Piece:
    return replace(like, name=name, native=holes, py=holes)


# Enough for the plain inputs, and too little for the long ones.
