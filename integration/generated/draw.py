"""Draws recipes at random, in a mix that resembles real code."""

from __future__ import annotations

import random
from collections.abc import Sequence

from suite.outcome import Failure

from .pieces import LANGUAGES, Piece
from .recipes import Recipe, fits
from .tables import CHOICES, FAULTS, SURROUNDINGS, USES

SECOND_FAULT_SHARE = 0.25
HAZARD_SHARE = 0.35
ATTEMPTS = 20000


def _pick(dice: random.Random, pieces: Sequence[Piece], language: str) -> Piece:
    known = [piece for piece in pieces if piece.holes(language) is not None]
    return dice.choices(known, [piece.weight for piece in known])[0]


def _endangers(use: Piece, recipe: Recipe) -> bool:
    return any(
        fault.section == use.section and fault.check in use.hazard_to.split()
        for fault in recipe.faults
    )


def has_hazard(recipe: Recipe) -> bool:
    return any(_endangers(piece, recipe) for piece in recipe.pieces)


def _add_one(dice: random.Random, recipe: Recipe, pieces: Sequence[Piece]) -> Recipe:
    """Adds one of the pieces that fit, if any does."""
    left = [piece for piece in pieces if piece.holes(recipe.language) is not None]
    while left:
        piece = _pick(dice, left, recipe.language)
        left.remove(piece)
        larger = Recipe(recipe.language, recipe.names | {piece.name})
        if fits(larger):
            return larger
    return recipe


def _around(dice: random.Random, fault: Piece) -> Recipe:
    languages = [name for name in LANGUAGES if fault.holes(name) is not None]
    for _ in range(ATTEMPTS):
        language = dice.choice(languages)
        names = {_pick(dice, group, language).name for group in CHOICES.values()}
        recipe = Recipe(language, frozenset({*names, fault.name}))
        if fits(recipe):
            return recipe
    raise Failure(f"no program has room for the fault {fault.name}")


def draw(seed: int, number: int) -> Recipe:
    """A program depends on its seed and number only, not on how many are drawn."""
    dice = random.Random(f"{seed} {number}")
    (fault,) = dice.choices(FAULTS, [fault.weight for fault in FAULTS])
    recipe = _around(dice, fault)
    if dice.random() < SECOND_FAULT_SHARE:
        recipe = _add_one(dice, recipe, [f for f in FAULTS if f.check != fault.check])
    hazards = [use for use in USES if _endangers(use, recipe)]
    if dice.random() < HAZARD_SHARE:
        recipe = _add_one(dice, recipe, hazards)
    for _ in range(dice.choice((0, 0, 1, 1, 2))):
        recipe = _add_one(dice, recipe, [use for use in USES if use not in hazards])
    for _ in range(dice.choice((0, 1, 1, 2, 3))):
        recipe = _add_one(dice, recipe, SURROUNDINGS)
    return recipe
