"""The thirteen boxes, and one seat's card: where dice may go, the jokers and the bonuses."""

from dataclasses import dataclass, field
from functools import cache

from rig.games.chyacht.rules.config import STOCK, FirmwareConfig
from rig.games.chyacht.rules.dice import FACES, Dice
from rig.games.chyacht.rules.names import Named, squeeze
from rig.verdict import IllegalMove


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


@dataclass
class Card:
    config: FirmwareConfig = field(default=STOCK, repr=False, compare=False)
    boxes: list[int | None] = field(default_factory=lambda: [None] * len(BOXES))  # None is open.
    bonus_yachts: int = 0

    @property
    def tuning(self) -> FirmwareConfig:
        """The first release's name for `config`."""
        return self.config

    def copy(self) -> "Card":
        return Card(self.config, list(self.boxes), self.bonus_yachts)

    def open_boxes(self, among: tuple[Box, ...] = BOXES) -> list[Box]:
        return [box for box in among if self.boxes[box] is None]

    @property
    def is_complete(self) -> bool:
        return None not in self.boxes

    @property
    def upper_sum(self) -> int:
        return sum(filter(None, self.boxes[: len(UPPER_BOXES)]))

    @property
    def has_upper_bonus(self) -> bool:
        return self.upper_sum >= self.config.upper_bonus_from

    @property
    def box_sum(self) -> int:
        return sum(filter(None, self.boxes))

    @property
    def total(self) -> int:
        upper_bonus = self.config.upper_bonus if self.has_upper_bonus else 0
        return self.box_sum + upper_bonus + self.bonus_yachts * self.config.yacht_bonus

    def lettered(self) -> tuple[int | None, ...]:
        """The boxes as the screen shows them: the yacht box includes its bonuses."""
        boxes = list(self.boxes)
        if (yacht := boxes[Box.YACHT]) is not None:
            boxes[Box.YACHT] = yacht + self.bonus_yachts * self.config.yacht_bonus
        return tuple(boxes)

    def is_joker(self, dice: Dice) -> bool:
        return self.boxes[Box.YACHT] is not None and is_five_of_a_kind(dice)

    def earns_yacht_bonus(self, dice: Dice) -> bool:
        return bool(self.boxes[Box.YACHT]) and is_five_of_a_kind(dice)

    def legal_boxes(self, dice: Dice) -> list[Box]:
        if not self.is_joker(dice):
            return self.open_boxes()
        own_box = (BOXES[dice[0] - 1],)
        return self.open_boxes(own_box) or self.open_boxes(LOWER_BOXES) or self.open_boxes()

    def offers(self, dice: Dice) -> dict[Box, int]:
        """Each legal box, in order, with the points that the dice would put in it."""
        points = points_by_box(dice, self.config, joker=self.is_joker(dice))
        return {box: points[box] for box in self.legal_boxes(dice)}

    def best_box(self, dice: Dice) -> Box:
        """The legal box with the most points, the lowest on a tie."""
        offers = self.offers(dice)
        return max(offers, key=offers.__getitem__)

    def why_forbidden(self, dice: Dice, box: Box) -> str | None:
        legal = self.legal_boxes(dice)
        if box in legal:
            return None
        if self.boxes[box] is not None:
            return f"{box} is already used: it holds {self.boxes[box]}"
        return f"{box} is forbidden: this joker must go in {' or '.join(map(str, legal))}"

    def score(self, dice: Dice, box: Box) -> int:
        if reason := self.why_forbidden(dice, box):
            raise IllegalMove(reason)
        points = self.offers(dice)[box]
        self.bonus_yachts += self.earns_yacht_bonus(dice)
        self.boxes[box] = points
        return points
