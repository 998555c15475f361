"""Every piece that a program can be made of."""

from . import buffers, faults, flow, skeleton, surroundings, uses

SKELETON = skeleton.SKELETON
#: A program takes one piece of each group. Shrinking tries the first that fit.
CHOICES = skeleton.CHOICES | buffers.CHOICES | flow.CHOICES | surroundings.CHOICES
FAULTS = faults.FAULTS
#: A program takes any number of these.
USES = uses.USES
SURROUNDINGS = surroundings.SURROUNDINGS

PIECES = {
    piece.name: piece
    for group in (*CHOICES.values(), FAULTS, USES, SURROUNDINGS)
    for piece in group
}
