"""What the buttons mean on each screen."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from rig.games.chyacht.rules.card import LOWER_BOXES, UPPER_BOXES, Box
from rig.games.chyacht.rules.config import FirmwareConfig, MenuRows, Timings
from rig.games.chyacht.rules.dice import DICE_COUNT
from rig.games.chyacht.rules.game_state import GameState, Mode
from rig.games.chyacht.rules.save_state import Felt, Options, SaveState, Speed

A, B, UP, DOWN, LEFT, RIGHT, START, SELECT = BUTTONS = tuple(1 << bit for bit in range(8))


class Screen(StrEnum):
    TITLE = "title"
    PLAY = "play"
    OPTIONS = "options"
    STATS = "statistics"
    RESULT = "result"
    BROKE = "broke"


# Where `J` goes, by its letter.
JUMP_SCREENS = {
    "T": Screen.TITLE,
    "O": Screen.OPTIONS,
    "S": Screen.STATS,
    "E": Screen.RESULT,
    "L": Screen.BROKE,
}
JUMP_MODES = dict(zip("PC234", Mode, strict=True))  # These start a game.
JUMP_LETTERS = {to: letter for letter, to in (*JUMP_SCREENS.items(), *JUMP_MODES.items())}


class Pad:
    def __init__(self, timings: Timings) -> None:
        self._timings = timings
        self._ticks_down: dict[int, int] = {}
        self.down = 0
        self.pressed = 0  # Down now, and up on the tick before.
        self.repeating = 0  # Just pressed, or held long enough to repeat on this tick.

    def sample(self, buttons: int) -> None:
        self.pressed = self.repeating = buttons & ~self.down
        if not buttons and not self.down:
            return
        self.down = buttons
        self._ticks_down = {b: self.ticks_down(b) + 1 for b in BUTTONS if buttons & b}
        for button, ticks in self._ticks_down.items():
            overdue = ticks - self._timings.repeat_start
            if overdue >= 0 and overdue % self._timings.repeat_every == 0:
                self.repeating |= button

    def ticks_down(self, button: int) -> int:
        return self._ticks_down.get(button, 0)


def direction(buttons: int, back: int, forward: int) -> int:
    """-1, 0 or 1. Forward wins when both are there."""
    return 1 if buttons & forward else -1 if buttons & back else 0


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


class TitleItem(StrEnum):
    CONTINUE = auto()
    NEW_GAME = auto()
    OPTIONS = auto()
    STATS = auto()


class OptionRow(StrEnum):
    ANTE = auto()
    SPEED = auto()
    FELT = auto()
    SOUND = auto()
    BACK = auto()


class PauseItem(StrEnum):
    RESUME = auto()
    OPTIONS = auto()
    SOUND = auto()
    SAVE_AND_QUIT = auto()


def title_items(menus: MenuRows, *, in_progress: bool) -> tuple[str, ...]:
    return tuple(row for row in menus.title if in_progress or row != TitleItem.CONTINUE)


@dataclass
class TitleMenu:
    cursor: int = 0

    def items(self, save_state: SaveState) -> tuple[str, ...]:
        return title_items(save_state.config.menus, in_progress=save_state.in_progress)

    def item(self, save_state: SaveState) -> str:
        """A cursor that was left past the end goes to the top."""
        items = self.items(save_state)
        return items[self.cursor if self.cursor < len(items) else 0]

    def steer(self, save_state: SaveState, pad: Pad) -> str | None:
        """Take one tick of input, and give the item that was picked."""
        items, menus = self.items(save_state), save_state.config.menus
        self.cursor = items.index(self.item(save_state))
        for button, step in ((UP, -1), (DOWN, 1)):
            if pad.repeating & button:
                self.cursor = menus.moved("title", self.cursor, step, len(items))
        if items[self.cursor] == TitleItem.NEW_GAME:
            step = direction(pad.pressed, LEFT, RIGHT)
            save_state.options.mode = Mode((save_state.options.mode + step) % len(Mode))
        return items[self.cursor] if pad.pressed & (A | START) else None


@dataclass
class OptionsMenu:
    row: int = 0

    def item(self, save_state: SaveState) -> str:
        return save_state.config.menus.options[self.row]

    def steer(self, save_state: SaveState, pad: Pad) -> bool:
        """Take one tick of input. True means save and leave."""
        menus = save_state.config.menus
        down = bool(pad.repeating & DOWN) - bool(pad.repeating & UP)
        self.row = menus.moved("options", self.row, down, len(menus.options))
        if step := direction(pad.pressed, LEFT, RIGHT | A):
            self.cycle(save_state, step)
        is_on_back = self.item(save_state) == OptionRow.BACK
        return bool(pad.pressed & B or (pad.pressed & A and is_on_back))

    def cycle(self, save_state: SaveState, step: int) -> None:
        options, config, item = save_state.options, save_state.config, self.item(save_state)
        if item == OptionRow.ANTE:
            options.ante_index = (options.ante_index + step) % len(config.antes)
        elif item == OptionRow.SPEED:
            options.speed = Speed((options.speed + step) % len(Speed))
        elif item == OptionRow.FELT:
            options.felt = Felt((options.felt + step) % config.menus.felts)
        elif item == OptionRow.SOUND:
            options.sound = not options.sound


def option_presses(now: Options, wanted: Options, config: FirmwareConfig) -> dict[int, int]:
    """For each row that must change, from the top: the presses of RIGHT that it takes."""
    presses = {
        OptionRow.ANTE: (wanted.ante_index - now.ante_index) % len(config.antes),
        OptionRow.SPEED: (wanted.speed - now.speed) % len(Speed),
        OptionRow.FELT: (wanted.felt - now.felt) % config.menus.felts,
        OptionRow.SOUND: int(wanted.sound != now.sound),
    }
    rows = {config.menus.options.index(row): times for row, times in presses.items() if times}
    return dict(sorted(rows.items()))


@dataclass
class PauseMenu:
    is_open: bool = False
    row: int = 0

    def open(self) -> None:
        self.is_open, self.row = True, 0

    def item(self, save_state: SaveState) -> str:
        return save_state.config.menus.pause[self.row]

    def steer(self, save_state: SaveState, pad: Pad) -> str | None:
        """Take one tick of input, and give the item that leads to another screen, if picked."""
        menus = save_state.config.menus
        up = direction(pad.pressed, DOWN, UP)
        self.row = menus.moved("pause", self.row, -up, len(menus.pause))
        if pad.pressed & (START | B):
            self.is_open = False
        if not pad.pressed & A:
            return None
        item = self.item(save_state)
        if item == PauseItem.RESUME:
            self.is_open = False
        elif item == PauseItem.SOUND:
            save_state.options.sound = not save_state.options.sound
        else:
            return item
        return None
