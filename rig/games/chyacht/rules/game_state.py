"""A game's turns: rolls, holds, scores and whose go it is. Money is `SaveState`'s."""

from dataclasses import dataclass, replace

from rig.games.chyacht.rules.card import BOXES, Box, Card
from rig.games.chyacht.rules.config import FirmwareConfig
from rig.games.chyacht.rules.dice import DICE_COUNT, Dice, DiceSource
from rig.games.chyacht.rules.names import Named
from rig.verdict import IllegalMove

ROUNDS = len(BOXES)
ROLLS_PER_TURN = 3
DEALER_SEAT = 1
NOT_ROLLED = "nothing has been rolled this turn"


def why_no_roll(rolls_left: int, dice_held: int) -> str | None:
    if not rolls_left:
        return "no rolls are left"
    return "all five dice are held" if dice_held == DICE_COUNT else None


def why_no_hold(rolls_left: int) -> str | None:
    if rolls_left == ROLLS_PER_TURN:
        return NOT_ROLLED
    return None if rolls_left else "no rolls are left"


class Mode(Named):
    SOLO = 0
    DEALER = 1
    PARTY2 = 2
    PARTY3 = 3
    PARTY4 = 4

    @property
    def seats(self) -> int:
        return 2 if self is Mode.DEALER else max(1, self.value)

    @property
    def is_staked(self) -> bool:
        return self <= Mode.DEALER


@dataclass(frozen=True)
class Scored:
    """What one score did."""

    seat: int
    box: Box
    points: int
    yacht_bonus: bool
    upper_bonus: bool

    @property
    def is_yacht(self) -> bool:
        """Points in the yacht box, or the bonus for a further one."""
        return self.yacht_bonus or (self.box is Box.YACHT and self.points > 0)


@dataclass
class GameState:
    mode: Mode
    cards: list[Card]
    ante: int = 0
    seat: int = 0
    round: int = 0  # Rounds completed.
    rolls_left: int = ROLLS_PER_TURN
    held: int = 0  # Bit i is die i.
    dice: Dice = (1, 2, 3, 4, 5)

    @classmethod
    def start(cls, mode: Mode, config: FirmwareConfig, ante: int = 0) -> "GameState":
        return cls(mode, [Card(config) for _ in range(mode.seats)], ante)

    def copy(self) -> "GameState":
        return replace(self, cards=[card.copy() for card in self.cards])

    @property
    def card(self) -> Card:
        return self.cards[self.seat]

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(card.total for card in self.cards)

    @property
    def is_over(self) -> bool:
        return self.round >= ROUNDS

    @property
    def has_rolled(self) -> bool:
        return self.rolls_left < ROLLS_PER_TURN

    @property
    def is_dealers_turn(self) -> bool:
        return self.mode is Mode.DEALER and self.seat == DEALER_SEAT

    def why_no_roll(self) -> str | None:
        if self.is_over:
            return "the game is over"
        return why_no_roll(self.rolls_left, self.held.bit_count())

    def why_no_hold(self) -> str | None:
        return why_no_hold(self.rolls_left)

    def why_no_score(self, box: Box) -> str | None:
        if self.is_over:
            return "the game is over"
        if not self.has_rolled:
            return NOT_ROLLED
        return self.card.why_forbidden(self.dice, box)

    def roll(self, source: DiceSource) -> None:
        if reason := self.why_no_roll():
            raise IllegalMove(f"cannot roll: {reason}")
        if not self.has_rolled:
            self.held = 0
        self.dice = source.throw(self.dice, self.held)
        self.rolls_left -= 1

    def toggle_hold(self, die: int) -> None:
        if reason := self.why_no_hold():
            raise IllegalMove(f"cannot hold: {reason}")
        self.held ^= 1 << die

    def score(self, box: Box) -> Scored:
        if reason := self.why_no_score(box):
            raise IllegalMove(f"cannot score: {reason}")
        seat, card = self.seat, self.card
        yacht_bonus, had_upper_bonus = card.earns_yacht_bonus(self.dice), card.has_upper_bonus
        points = card.score(self.dice, box)
        self.pass_turn()
        return Scored(seat, box, points, yacht_bonus, card.has_upper_bonus and not had_upper_bonus)

    def pass_turn(self) -> None:
        self.held = 0
        self.rolls_left = ROLLS_PER_TURN
        self.seat = (self.seat + 1) % len(self.cards)
        if self.seat == 0:
            self.round += 1
