"""The cursor on the table: ROLL, the dice and the card."""

from dataclasses import dataclass
from enum import Enum, auto

from rig.rules.boxes import LOWER_BOXES, UPPER_BOXES, Box
from rig.rules.controls.pad import DOWN, LEFT, RIGHT, UP, A, B, Pad, direction
from rig.rules.dice import DICE_COUNT
from rig.rules.game import GameState

NO_FOCUS, ON_DICE, ON_ROLL, ON_CARD = range(4)


class Intent(Enum):
    """What the player's press asks of the game. The die or box is the cursor's."""

    SHAKE = auto()
    TOGGLE_HOLD = auto()
    SCORE = auto()


@dataclass
class Cursor:
    focus: int = ON_ROLL
    die: int = 0
    box: Box = Box.ONES
    asked_once: Box | None = None  # A box worth 0 that has had its first A.

    @property
    def selection(self) -> int:
        return self.die if self.focus == ON_DICE else int(self.box)

    def take_default(self, game: GameState, house_plays: bool) -> None:
        self.asked_once = None
        if house_plays:
            self.focus = NO_FOCUS
        elif not game.has_rolled:
            self.focus = ON_ROLL
        elif game.rolls_left:
            self.focus = ON_DICE
        else:
            self.go_to_best_box(game)

    def go_to_best_box(self, game: GameState) -> None:
        self.focus = ON_CARD
        self.box = game.card.best_box(game.dice)

    def after_score(self) -> None:
        self.focus = NO_FOCUS
        self.asked_once = None

    def steer(self, game: GameState, pad: Pad) -> Intent | None:
        """Take one tick of the player's input."""
        if not game.has_rolled:
            self.focus = ON_ROLL
        if not pad.repeating:
            return None
        across = direction(pad.repeating, LEFT, RIGHT)
        down = direction(pad.repeating, UP, DOWN)
        if self.focus == ON_ROLL:
            return self._steer_on_roll(game, pad, down)
        if self.focus == ON_DICE:
            return self._steer_on_dice(game, pad, across, down)
        if self.focus == ON_CARD:
            return self._steer_on_card(game, pad, across, down)
        return None

    def _steer_on_roll(self, game: GameState, pad: Pad, down: int) -> Intent | None:
        if pad.pressed & A and not game.why_no_roll():
            return Intent.SHAKE
        if (down < 0 or pad.pressed & B) and game.has_rolled:
            self.focus = ON_DICE
        return None

    def _steer_on_dice(self, game: GameState, pad: Pad, across: int, down: int) -> Intent | None:
        self.die = min(max(self.die + across, 0), DICE_COUNT - 1)
        if down > 0 and game.rolls_left:
            self.focus = ON_ROLL
        if down < 0 or pad.pressed & B:
            self.go_to_best_box(game)
        return Intent.TOGGLE_HOLD if pad.pressed & A and game.rolls_left else None

    def _steer_on_card(self, game: GameState, pad: Pad, across: int, down: int) -> Intent | None:
        if across or down:
            self.asked_once = None
            self.move_on_card(across, down)
        if pad.pressed & B:
            self.focus = ON_DICE
        if not pad.pressed & A or game.why_no_score(self.box):
            return None
        if game.card.offers(game.dice)[self.box] == 0 and self.asked_once != self.box:
            self.asked_once = self.box
            return None
        return Intent.SCORE

    def move_on_card(self, across: int, down: int) -> None:
        column = UPPER_BOXES if self.box in UPPER_BOXES else LOWER_BOXES
        row = max(column.index(self.box) + down, 0)
        if across:
            column = LOWER_BOXES if across > 0 else UPPER_BOXES
        if row >= len(column) and down > 0:
            self.focus = ON_DICE
        else:
            self.box = column[min(row, len(column) - 1)]
