"""One seat's card: where dice may go, the jokers and the bonuses."""

from dataclasses import dataclass, field

from rig.rules.boxes import (
    BOXES,
    LOWER_BOXES,
    UPPER_BOXES,
    Box,
    is_five_of_a_kind,
    points_by_box,
)
from rig.rules.dice import Dice
from rig.rules.errors import IllegalMove
from rig.rules.tuning import STOCK, FirmwareConfig


@dataclass
class Card:
    config: FirmwareConfig = field(default=STOCK, repr=False, compare=False)
    boxes: list[int | None] = field(default_factory=lambda: [None] * len(BOXES))  # None is open.
    bonus_yachts: int = 0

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
