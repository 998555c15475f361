"""A recipe names the pieces of one program; `render` puts them together."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from suite.inputs import STANDARD

from .includes import includes_for
from .pieces import LANGUAGES, Holes, Piece
from .tables import CHOICES, PIECES, SKELETON

_HOLE = re.compile(r"\$\{(\w+)\}|\$(\w+)")
_CHOSEN = {piece.name for group in CHOICES.values() for piece in group}
_STANDARDS = {"c": ["-std=gnu11"], "cxx": ["-std=c++17"], "py": []}


class Unfit(Exception):
    """These pieces do not make a program."""


@dataclass(frozen=True)
class Recipe:
    language: str
    names: frozenset[str]

    @staticmethod
    def parse(text: str) -> Recipe:
        """Reads what str() wrote. Of a group that it omits, takes the first piece."""
        language, *names = text.split() or [""]
        unknown = [name for name in names if name not in PIECES]
        if language not in LANGUAGES or unknown:
            raise Unfit(f"unknown: {' '.join(unknown) or language}")
        for group in CHOICES.values():
            if not any(piece.name in names for piece in group):
                names.append(_first(group, language))
        return Recipe(language, frozenset(names))

    def __str__(self) -> str:
        implied = {_first(group, self.language) for group in CHOICES.values()}
        named = (piece.name for piece in self.pieces if piece.name not in implied)
        return " ".join([self.language, *named])

    @property
    def pieces(self) -> list[Piece]:
        return [piece for name, piece in PIECES.items() if name in self.names]

    @property
    def faults(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.check]

    @property
    def traits(self) -> set[str]:
        return {*self.names, *self._words("gives")}

    @property
    def inputs(self) -> list[str]:
        return [*STANDARD, *self._words("inputs")]

    @property
    def flags(self) -> list[str]:
        own = self._words("flags")
        has_standard = any(flag.startswith("-std=") for flag in own)
        return own if has_standard else [*_STANDARDS[self.language], *own]

    @property
    def unseen_flags(self) -> list[str]:
        return self._words("unseen_flags")

    @property
    def file_name(self) -> str:
        return "subject." + ("cpp" if self.language == "cxx" else self.language)

    def _words(self, attribute: str) -> list[str]:
        words = (w for piece in self.pieces for w in getattr(piece, attribute).split())
        return list(dict.fromkeys(words))


def _first(group: list[Piece], language: str) -> str:
    return next(piece.name for piece in group if piece.holes(language) is not None)


def _check_traits(recipe: Recipe) -> None:
    traits = recipe.traits
    for piece in recipe.pieces:
        if traits & set(piece.bars.split()) or not all(
            traits & set(need.split("|")) for need in piece.needs.split()
        ):
            raise Unfit(f"{piece.name} does not go with the other pieces")


def _fill_holes(recipe: Recipe, mended: Collection[str]) -> tuple[Holes, set[str]]:
    """Returns the text of each hole, and the holes that the program must show."""
    holes = dict(SKELETON.holes(recipe.language) or {})
    additions: list[tuple[str, str]] = []
    claimed: set[str] = set()
    for piece in recipe.pieces:
        own = piece.holes(recipe.language)
        if own is None:
            raise Unfit(f"{piece.name} does not exist in {recipe.language}")
        side = r"\2" if piece.name in mended else r"\1"
        for key, text in own.items():
            text = re.sub("«(.*?)¦(.*?)»", side, text, flags=re.S)
            if key.startswith("+"):
                additions.append((key[1:], text))
                continue
            if piece.name not in _CHOSEN and not key.startswith("?"):
                if key in claimed:
                    raise Unfit(f"two pieces replace {key}")
                claimed.add(key)
            holes[key.lstrip("?")] = text
    for key, text in dict.fromkeys(additions):
        holes[key] = "\n".join(filter(None, [holes.get(key), text]))
    return holes, claimed | {key for key, _ in additions}


def _expand(text: str, holes: Holes, used: set[str]) -> list[str]:
    def content(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        if name not in holes:
            raise Unfit(f"nothing fills {name}")
        used.add(name)
        return "\n".join(_expand(holes[name], holes, used))

    lines = []
    for line in text.split("\n") if text else []:
        body = line.lstrip()
        indent = line[: len(line) - len(body)]
        if call := re.fullmatch(r"! (?:(\S+) = )?(.*)", body):
            style = holes["query" if call[1] else "call"]
            style = style.replace("%call", call[2]).replace("%name", call[1] or "")
            filled = "\n".join(_expand(style, holes, used))
        else:
            filled = _HOLE.sub(content, body)
        if filled or not body:
            lines += [(indent + part).rstrip() for part in filled.split("\n")]
    return lines


def render(recipe: Recipe, mended: Collection[str] = ()) -> str:
    """The program's text, with the named faults mended."""
    _check_traits(recipe)
    holes, shown = _fill_holes(recipe, mended)
    used: set[str] = set()
    lines = _expand("$program", holes, used)
    if not mended and shown - used:
        raise Unfit(f"the program has no place for {sorted(shown - used)}")
    language = recipe.language
    if language != "py":
        lines = [re.sub(r"^ +(#|\w+:$)", r"\1", line) for line in lines]
    usual = "usual-includes" in recipe.names
    lines = includes_for("\n".join(lines), language, usual) + lines
    # Mended text is never shown to the tool, so its layout does not matter.
    for piece in [] if mended else recipe.pieces:
        if piece.layout:
            lines = piece.layout(lines, language)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


def fits(recipe: Recipe) -> bool:
    try:
        render(recipe)
        render(recipe, [fault.name for fault in recipe.faults])
    except Unfit:
        return False
    return True
