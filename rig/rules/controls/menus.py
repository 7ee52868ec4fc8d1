"""The title, options and pause menus."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from rig.rules.casino import Felt, SaveState, Speed
from rig.rules.controls.pad import DOWN, LEFT, RIGHT, START, UP, A, B, Pad, direction
from rig.rules.game import Mode


class TitleItem(Enum):
    CONTINUE = auto()
    NEW_GAME = auto()
    OPTIONS = auto()
    STATS = auto()


class OptionRow(IntEnum):
    ANTE = 0
    SPEED = 1
    FELT = 2
    SOUND = 3
    BACK = 4


class PauseItem(IntEnum):
    RESUME = 0
    OPTIONS = 1
    SOUND = 2
    SAVE_AND_QUIT = 3


def title_items(save_state: SaveState) -> tuple[TitleItem, ...]:
    return tuple(TitleItem)[0 if save_state.in_progress else 1 :]


@dataclass
class TitleMenu:
    cursor: int = 0

    def steer(self, save_state: SaveState, pad: Pad) -> TitleItem | None:
        """Take one tick of input, and give the item that was picked."""
        items = title_items(save_state)
        if self.cursor >= len(items):
            self.cursor = 0
        if pad.repeating & UP:
            self.cursor = max(self.cursor - 1, 0)
        if pad.repeating & DOWN:
            self.cursor = min(self.cursor + 1, len(items) - 1)
        if items[self.cursor] is TitleItem.NEW_GAME:
            step = direction(pad.pressed, LEFT, RIGHT)
            save_state.options.mode = Mode((save_state.options.mode + step) % len(Mode))
        return items[self.cursor] if pad.pressed & (A | START) else None


@dataclass
class OptionsMenu:
    row: OptionRow = OptionRow.ANTE

    def steer(self, save_state: SaveState, pad: Pad) -> bool:
        """Take one tick of input. True means save and leave."""
        down = bool(pad.repeating & DOWN) - bool(pad.repeating & UP)
        self.row = OptionRow((self.row + down) % len(OptionRow))
        if step := direction(pad.pressed, LEFT, RIGHT | A):
            self.cycle(save_state, step)
        return bool(pad.pressed & B or (pad.pressed & A and self.row is OptionRow.BACK))

    def cycle(self, save_state: SaveState, step: int) -> None:
        options = save_state.options
        if self.row is OptionRow.ANTE:
            options.ante_index = (options.ante_index + step) % len(save_state.config.antes)
        elif self.row is OptionRow.SPEED:
            options.speed = Speed((options.speed + step) % len(Speed))
        elif self.row is OptionRow.FELT:
            options.felt = Felt((options.felt + step) % len(Felt))
        elif self.row is OptionRow.SOUND:
            options.sound = not options.sound


@dataclass
class PauseMenu:
    is_open: bool = False
    item: PauseItem = PauseItem.RESUME

    def open(self) -> None:
        self.is_open = True
        self.item = PauseItem.RESUME

    def steer(self, save_state: SaveState, pad: Pad) -> PauseItem | None:
        """Take one tick of input, and give the item that leads to another screen, if picked."""
        up = direction(pad.pressed, DOWN, UP)
        self.item = PauseItem((self.item - up) % len(PauseItem))
        if pad.pressed & (START | B):
            self.is_open = False
        if not pad.pressed & A:
            return None
        if self.item is PauseItem.RESUME:
            self.is_open = False
        elif self.item is PauseItem.SOUND:
            save_state.options.sound = not save_state.options.sound
        else:
            return self.item
        return None
