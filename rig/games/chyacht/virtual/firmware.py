"""The game as the virtual board's debug port sees it. A real reset makes a new one."""

import re
from collections.abc import Callable, Iterable
from functools import partial

from rig.games.chyacht.rules import STOCK, Box, FirmwareConfig
from rig.games.chyacht.rules.controls import (
    JUMP_MODES,
    JUMP_SCREENS,
    ON_CARD,
    ON_DICE,
    ON_ROLL,
    Screen,
)
from rig.games.chyacht.rules.dice import DICE_COUNT, FACES, FORCED_QUEUE_LENGTH
from rig.games.chyacht.virtual.dice_cam import Tumbler
from rig.games.chyacht.virtual.machine import Machine
from rig.games.chyacht.virtual.memory import FlashPages, Memory, SaveStore
from rig.games.chyacht.virtual.viewing import view_of
from rig.games.chyacht.virtual.views import View
from rig.virtual.console import as_signed, read_number, read_numbers
from rig.virtual.settings import VirtualSettings


def _reply(accepted: bool = True) -> list[str]:
    return ["OK" if accepted else "ERR"]


def seed(machine: Machine, text: str) -> list[str]:
    machine.memory.dice_source.seed(read_number(text)[0])
    return _reply()


def force(machine: Machine, text: str) -> list[str]:
    source, faces = machine.memory.dice_source, read_numbers(text, DICE_COUNT)
    if len(source.forced) < FORCED_QUEUE_LENGTH and all(face in FACES for face in faces):
        source.force(faces)
    return _reply()


def jump(machine: Machine, text: str) -> list[str]:
    letter = text[:1]
    if letter in JUMP_MODES:
        machine.memory.save_state.start_game(JUMP_MODES[letter])
    elif letter not in JUMP_SCREENS:
        return _reply(accepted=False)
    machine.frame = 0
    machine.navigator.fade_left = 0
    machine.tumbler.restart()
    if letter == "O":
        machine.options_opener = Screen.TITLE
    machine.enter(JUMP_SCREENS.get(letter, Screen.PLAY))
    return _reply()


def set_purse(machine: Machine, text: str) -> list[str]:
    machine.memory.save_state.purse = as_signed(read_number(text)[0], 32)
    return _reply()


def soft_reboot(machine: Machine, _text: str) -> list[str]:
    machine.memory.reload()
    machine.enter(Screen.TITLE)
    return _reply()


def autoplay(machine: Machine, text: str) -> list[str]:
    machine.memory.autoplay = read_number(text)[0] != 0
    machine.play.house.start_afresh()
    machine.play.default_cursor()
    return _reply()


def place_cursor(machine: Machine, text: str) -> list[str]:
    cursor = machine.play.cursor
    focus, index = read_numbers(text, 2)
    if focus == ON_DICE and index < DICE_COUNT:
        cursor.die = index
    elif focus in (ON_ROLL, ON_CARD) and index < len(Box):
        cursor.box = Box(index)
    else:
        return _reply(accepted=False)
    cursor.focus = focus
    return _reply()


def score(machine: Machine, text: str) -> list[str]:
    box = read_number(text)[0]
    return _reply(box < len(Box) and machine.play.try_to_score(Box(box)))


def state(machine: Machine, _text: str) -> list[str]:
    memory, cursor = machine.memory, machine.play.cursor
    game = memory.game
    dice = " ".join(map(str, game.dice))
    totals = " ".join(map(str, (*memory.totals, int(game.is_over))))
    line = (
        f"STATE {as_signed(memory.save_state.purse, 32)} {game.seat} {game.round} "
        f"{game.rolls_left} {machine.is_busy:d} {machine.play.cam.phase} {cursor.focus} "
        f"{cursor.selection} | {dice} {game.held} | {totals}"
    )
    return [line, *_reply()]


def save_hook(machine: Machine, text: str) -> list[str]:
    store = machine.memory.store
    is_offered = machine.memory.config.save_hook and not (store.lean or store.has_failed)
    if not (
        is_offered and re.fullmatch("0 [01] (0|80)|1 [1-9a-f]?0( [0-9a-f]{1,2}){16}|2 [01]", text)
    ):
        return _reply(accepted=False)
    what, where, *rest = (int(word, 16) for word in text.split())
    if what == 0:
        return [f"PAGE {where} {rest[0]:x} {store.flash.read(where)[rest[0] :][:128].hex()}", "OK"]
    if what == 1:
        store.staged[where : where + len(rest)] = bytes(rest)
    return _reply(what == 1 or store.flash.write(where, bytes(store.staged)))


COMMANDS: dict[str, Callable[[Machine, str], list[str]]] = {
    "R": seed,
    "F": force,
    "J": jump,
    "M": set_purse,
    "V": soft_reboot,
    "A": autoplay,
    "C": place_cursor,
    "G": score,
    "H": state,
    "W": save_hook,
}


class YachtFirmware:
    def __init__(
        self,
        flash: FlashPages,
        *,
        lean: bool = False,
        config: FirmwareConfig = STOCK,
        tumbles: Iterable[int] = (),
        tumble_salt: int = 0,
    ) -> None:
        """`tumbles` are the lengths of the first throws; later ones follow from the presses."""
        memory = Memory(SaveStore(flash, lean=lean), config)
        self._machine = Machine(memory, Tumbler(tumbles, tumble_salt))

    @property
    def frame(self) -> int:
        """Ticks since boot or the last `J`."""
        return self._machine.frame

    def tick(self, buttons: int) -> None:
        self._machine.tick(buttons)

    def command(self, line: str) -> list[str] | None:
        """The reply's lines, or None if the command is not one of the game's."""
        run = COMMANDS.get(line[:1])
        return run(self._machine, line[1:].lstrip(" ")) if run else None

    def view(self) -> View:
        return view_of(self._machine)


def firmware_maker(settings: VirtualSettings) -> Callable[[FlashPages], YachtFirmware]:
    """Plants the faults and reads firmware.yaml. The result makes the game at each boot."""
    config = STOCK
    if settings.faults:
        from rig.games.chyacht.virtual.faults import plant

        for name in settings.faults:
            plant(name)
    if settings.tuning_file:
        from rig.games.chyacht.config_file import load_config

        config = load_config(settings.tuning_file)
    return partial(
        YachtFirmware,
        lean=settings.lean,
        config=config.retimed(settings.retime),
        tumbles=settings.tumbles,
        tumble_salt=settings.tumble_salt,
    )
