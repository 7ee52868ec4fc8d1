"""Words that lie over the picture for a while. Buttons do not hurry them."""

from dataclasses import dataclass

from rig.rules import Box, Dice, FirmwareConfig, Scored
from rig.rules.boxes import points_by_box

_COMBINATIONS = (
    (Box.YACHT, "YACHT!"),
    (Box.LARGE_STRAIGHT, "LG STRAIGHT"),
    (Box.SMALL_STRAIGHT, "SM STRAIGHT"),
    (Box.FULL_HOUSE, "FULL HOUSE"),
    (Box.FOUR_KIND, "4 OF A KIND"),
)


@dataclass
class Notice:
    text: str = ""
    age: int = 0
    lifetime: int = 0

    def post(self, text: str, lifetime: int) -> None:
        self.text, self.age, self.lifetime = text, 0, lifetime

    def clear(self) -> None:
        self.post("", 0)

    def grow_older(self) -> None:
        if self.text:
            self.age += 1
            if self.age >= self.lifetime:
                self.clear()


def combination_words(dice: Dice, config: FirmwareConfig) -> str:
    points = points_by_box(dice, config)
    return next((words for box, words in _COMBINATIONS if points[box]), "")


def score_words(scored: Scored) -> str:
    if scored.is_yacht:
        return "YACHT!"
    return "BONUS!" if scored.upper_bonus else f"+{scored.points}"
