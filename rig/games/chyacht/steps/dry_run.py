"""What can be known of a scenario's course without a board: its needs, and its plain mistakes.

A move is refused only while the position is sure. Raw input makes it unsure, and from then on the
player refuses a wrong move when it comes to it.
"""

from collections.abc import Hashable
from typing import NamedTuple

from rig.games.chyacht import GAME_ID
from rig.games.chyacht.rules import Box, Card, Dice, FirmwareConfig, Mode
from rig.games.chyacht.rules.card import is_five_of_a_kind
from rig.games.chyacht.rules.dice import DICE_COUNT
from rig.games.chyacht.rules.game_state import (
    NOT_ROLLED,
    ROLLS_PER_TURN,
    ROUNDS,
    why_no_hold,
    why_no_roll,
)
from rig.games.chyacht.wire import check_query
from rig.protocol import Button
from rig.scenario.steps import DryRun, Step
from rig.verdict import BadInput


class Position(NamedTuple):
    mode: Mode = Mode.SOLO
    turns: int = 0  # Completed by the players. The dealer's are not counted.
    unseen_turns: int = 0  # Further turns that raw input may have completed.
    rolls_left: int = ROLLS_PER_TURN
    held: tuple[int, ...] = ()  # From 1.
    dice: Dice | None = None  # None when the seed decides them.
    used: frozenset[tuple[int, Box]] = frozenset()  # By seat. The house's choices are not here.
    sure: bool = True

    @property
    def players(self) -> int:
        return 1 if self.mode is Mode.DEALER else self.mode.seats

    @property
    def last_turn(self) -> int:
        return ROUNDS * self.players

    @property
    def is_over(self) -> bool:
        return self.turns >= self.last_turn

    @property
    def seat(self) -> int:
        return self.turns % self.players

    def why_no_hold(self) -> str | None:
        return why_no_hold(self.rolls_left)

    def why_no_roll(self) -> str | None:
        return why_no_roll(self.rolls_left, len(self.held))

    def why_no_score(self, box: Box) -> str | None:
        if self.rolls_left == ROLLS_PER_TURN:
            return NOT_ROLLED
        if (self.seat, box) in self.used:
            return f"{box} is already used"
        card = self._card() if self.dice and is_five_of_a_kind(self.dice) else None
        return card.why_forbidden(self.dice, box) if card and self.dice else None

    def surely_allows(self, move: Box | str) -> bool:
        """The move is a box, "roll" or "hold"."""
        if not isinstance(move, Box):
            return not (self.why_no_roll() if move == "roll" else self.why_no_hold())
        may_be_a_joker = self.dice is None and (self.seat, Box.YACHT) in self.used
        return not (may_be_a_joker or self._card() is None or self.why_no_score(move))

    def _card(self) -> Card | None:
        """With 0 for each full box. None once the house has chosen any of them."""
        boxes: list[int | None] = [0 if (self.seat, box) in self.used else None for box in Box]
        return Card(boxes=boxes) if boxes.count(0) == self.turns // self.players else None


class YachtStep(Step):
    game_id = GAME_ID


class YachtDryRun(DryRun):
    def __init__(self, config: FirmwareConfig) -> None:
        super().__init__(config.timings.leave_game_hold)
        self.config = config
        self.position = Position()
        self.on_title = False
        self.has_remembered = False
        self._saved: Position | None = None
        self._may_have_saved = False

    def fingerprint(self) -> Hashable:
        return self.position, self.on_title, self._saved, self._may_have_saved

    def press(self, buttons: Button, ticks: int) -> None:
        super().press(buttons, ticks)
        self.lose_track(may_score=Button.A in buttons, may_save=Button.START in buttons)

    def say(self, line: str) -> None:
        check_query(line)

    def forbid(self, reason: str | None) -> None:
        if reason and self.position.sure:
            raise BadInput(reason)

    def require_table(self) -> None:
        if self.position.is_over:
            self.forbid("the game is over")
        if self.on_title:
            self.forbid("the title is up; `continue` goes back to the game")

    def require_ante(self, ante: int | None) -> None:
        if ante is not None and ante not in self.config.antes:
            *lower, highest = self.config.antes
            raise BadInput(f"the ante is {', '.join(map(str, lower))} or {highest}, not {ante}")

    def new_game(self, mode: Mode) -> None:
        self.position, self.on_title = Position(mode), False

    def roll(self, faces: Dice | None) -> None:
        self.require_table()
        now = self.position
        self.forbid(now.why_no_roll())
        thrown = DICE_COUNT - len(now.held)
        if faces and len(faces) not in (thrown, DICE_COUNT):
            wanted = f"the {thrown} thrown, or all 5" if now.held else "all 5"
            self.forbid(f"{len(faces)} dice are given, but this roll needs {wanted}")
        if now.sure:
            self.position = now._replace(rolls_left=now.rolls_left - 1, dice=_landed(now, faces))

    def hold(self, positions: tuple[int, ...]) -> None:
        self.require_table()
        if positions != self.position.held:
            self.forbid(self.position.why_no_hold())
        self.position = self.position._replace(held=positions)

    def score(self, box: Box) -> None:
        self.require_table()
        now = self.position
        self.forbid(now.why_no_score(box))
        self.position = now._replace(used=now.used | {(now.seat, box)})
        self.pass_turns(1)

    def pass_turns(self, count: int) -> None:
        was = self.position
        turns = min(was.turns + count, was.last_turn)
        self.position = Position(was.mode, turns, was.unseen_turns, used=was.used, sure=was.sure)
        if self.position.is_over and not was.is_over:
            self.save()
        elif turns + was.unseen_turns >= was.last_turn:
            self._may_have_saved = True

    def lose_track(self, *, may_score: bool = False, may_save: bool = False) -> None:
        """After input that may end a turn, or may reach a menu that saves."""
        now = self.position
        unseen = min(now.unseen_turns + may_score, now.last_turn)
        self.position = now._replace(unseen_turns=unseen, sure=False)
        if may_save or now.turns + unseen >= now.last_turn:
            self._may_have_saved = True
        if self._saved and (self._may_have_saved or self.on_title):
            self._saved = self._saved._replace(sure=False)

    def save(self, count: int = 1) -> None:
        self.saves += count
        self._saved, self._may_have_saved = self.position, False

    def require_save(self) -> Position:
        if self._may_have_saved:
            self.position = self.position._replace(sure=False)
            self.save()
        if self._saved is None:
            raise BadInput(
                "nothing has been saved yet, so this would load what another test left; "
                "put `save` before it"
            )
        return self._saved


def _landed(before: Position, faces: Dice | None) -> Dice | None:
    if not faces or not before.held:
        return faces
    if before.dice is None:
        return None
    thrown = [die for die in range(DICE_COUNT) if die + 1 not in before.held]
    given = dict(enumerate(faces) if len(faces) == DICE_COUNT else zip(thrown, faces, strict=True))
    return tuple(given[die] if die in thrown else face for die, face in enumerate(before.dice))
