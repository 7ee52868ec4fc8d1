"""The game's own debug commands. Each takes the text after its letter and gives its reply."""

from collections.abc import Callable

from rig.rules import Box, Mode
from rig.rules.controls.cursor import ON_CARD, ON_DICE, ON_ROLL
from rig.rules.dice import DICE_COUNT, FACES, FORCED_QUEUE_LENGTH
from rig.virtual.game.machine import Machine
from rig.virtual.game.numbers import as_signed, read_number, read_numbers
from rig.virtual.game.screens import Screen

_SCREENS = {
    "T": Screen.TITLE,
    "O": Screen.OPTIONS,
    "S": Screen.STATS,
    "E": Screen.RESULT,
    "L": Screen.BROKE,
}
_MODES = dict(zip("PC234", Mode, strict=True))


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
    if letter in _MODES:
        machine.memory.save_state.start_game(_MODES[letter])
    elif letter not in _SCREENS:
        return _reply(accepted=False)
    machine.frame = 0
    machine.navigator.fade_left = 0
    machine.tumbler.restart()
    if letter == "O":
        machine.options_opener = Screen.TITLE
    machine.enter(_SCREENS.get(letter, Screen.PLAY))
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
        f"STATE {as_signed(memory.save_state.purse, 32)} {game.seat} {game.round} {game.rolls_left} "
        f"{machine.is_busy:d} {machine.play.cam.phase} {cursor.focus} {cursor.selection} "
        f"| {dice} {game.held} | {totals}"
    )
    return [line, *_reply()]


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
}
