"""The thirteen boxes: their names, and what dice are worth in each."""

from functools import cache

from rig.rules.dice import FACES, Dice
from rig.rules.names import Named, squeeze
from rig.rules.tuning import FirmwareConfig


class Box(Named):
    ONES = 0
    TWOS = 1
    THREES = 2
    FOURS = 3
    FIVES = 4
    SIXES = 5
    THREE_KIND = 6
    FOUR_KIND = 7
    FULL_HOUSE = 8
    SMALL_STRAIGHT = 9
    LARGE_STRAIGHT = 10
    YACHT = 11
    CHANCE = 12


BOXES = tuple(Box)
UPPER_BOXES = BOXES[: Box.THREE_KIND]
LOWER_BOXES = BOXES[Box.THREE_KIND :]

_OTHER_SPELLINGS = {
    Box.ONES: ("aces", "1s"),
    Box.TWOS: ("deuces", "2s"),
    Box.THREES: ("3s",),
    Box.FOURS: ("4s",),
    Box.FIVES: ("5s",),
    Box.SIXES: ("6s",),
    Box.THREE_KIND: ("3 of a kind", "three of a kind", "3 kind", "3 of kind"),
    Box.FOUR_KIND: ("4 of a kind", "four of a kind", "4 kind", "4 of kind"),
    Box.SMALL_STRAIGHT: ("sm straight", "sml straight"),
    Box.LARGE_STRAIGHT: ("lg straight", "lrg straight"),
    Box.YACHT: ("yahtzee", "five of a kind", "5 of a kind"),
}
_BY_SPELLING = {
    squeeze(spelling): box
    for box in BOXES
    for spelling in (box.name, *_OTHER_SPELLINGS.get(box, ()))
}


def parse_box(name: Box | str) -> Box:
    """A box by its own name, or as the card or the rule book spells it."""
    known = _BY_SPELLING.get(squeeze(str(name)))
    return Box.parse(name) if known is None else known


def is_five_of_a_kind(dice: Dice) -> bool:
    return dice.count(dice[0]) == len(dice)


def points_by_box(dice: Dice, config: FirmwareConfig, *, joker: bool = False) -> tuple[int, ...]:
    """What the dice are worth in each box, whether or not they may go there."""
    fixed = (config.full_house, config.small_straight, config.large_straight, config.yacht)
    return _points_by_box(tuple(sorted(dice)), fixed, joker)


@cache
def _points_by_box(dice: Dice, fixed: tuple[int, int, int, int], joker: bool) -> tuple[int, ...]:
    full_house, small_straight, large_straight, yacht = fixed
    counts = [dice.count(face) for face in FACES]
    most_alike = max(counts)
    longest_run = max(map(len, "".join("x" if n else " " for n in counts).split()))
    return (
        *(face * count for face, count in zip(FACES, counts, strict=True)),
        sum(dice) if most_alike >= 3 else 0,
        sum(dice) if most_alike >= 4 else 0,
        full_house if joker or (most_alike == 3 and 2 in counts) else 0,
        small_straight if joker or longest_run >= 4 else 0,
        large_straight if joker or longest_run == 5 else 0,
        yacht if most_alike == 5 else 0,
        sum(dice),
    )
