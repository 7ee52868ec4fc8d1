"""CHYacht's own debug commands, which are its hooks, and its state line."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from rig.games.chyacht import GAME_ID
from rig.protocol import replies
from rig.protocol.commands import MAY_BE_REFUSED, Command, raw, within
from rig.protocol.hooks import Hooks
from rig.protocol.replies import LineTest
from rig.verdict import BadInput, FirmwareFailure, IllegalMove

MAX_SEED = 2**32 - 1
MAX_PURSE = 2**31 - 1
JUMP_LETTERS = tuple("TOSELPC234")
FORCED_ROLLS_QUEUED = 4

# Any number is let through: a die of 7 is the firmware's fault, and must not look like the link's.
is_state = re.compile(rb"STATE(?: -?\d{1,10}){8} \|(?: -?\d{1,10}){6} \|(?: -?\d{1,10})+").fullmatch


class Cam(IntEnum):
    OFF = 0
    COMING_IN = 1
    SHAKING = 2
    TUMBLING = 3
    AT_REST = 4
    GOING_OUT = 5
    TABLE_BACK = 6


class Focus(IntEnum):
    NONE = 0
    DICE = 1
    ROLL = 2
    CARD = 3


@dataclass(frozen=True, slots=True)
class State:
    """The reply to `H`, in the wire's terms: seats, rounds, dice and boxes count from 0."""

    purse: int
    seat: int
    round: int
    rolls_left: int
    busy: bool
    cam: Cam
    focus: Focus
    selection: int
    dice: tuple[int, ...]
    held: int
    totals: tuple[int, ...]
    over: bool

    def __str__(self) -> str:
        turn = (self.purse, self.seat, self.round, self.rolls_left)
        groups = (
            (*turn, self.busy, self.cam, self.focus, self.selection),
            (*self.dice, self.held),
            (*self.totals, self.over),
        )
        return "STATE " + " | ".join(" ".join(f"{n:d}" for n in group) for group in groups)


@lru_cache(maxsize=256)
def decode_state(line: bytes) -> State:
    turn, tray, scores = ([int(n) for n in group.split()] for group in line[5:].split(b"|"))
    purse, seat, rounds, rolls_left, busy, cam, focus, selection = turn
    try:
        phases = Cam(cam), Focus(focus)
    except ValueError as error:
        raise FirmwareFailure(f"the board says {line.decode()}, but {error}") from None
    for name, flag in (("busy", busy), ("over", scores[-1])):
        if flag not in (0, 1):
            raise FirmwareFailure(f"the board says {line.decode()}, but {name} must be 0 or 1")
    dice, held, totals, over = tuple(tray[:5]), tray[5], tuple(scores[:-1]), bool(scores[-1])
    return State(
        purse, seat, rounds, rolls_left, bool(busy), *phases, selection, dice, held, totals, over
    )


_STATE = Command(
    "H", "H", (is_state, replies.is_ok), decode_state, is_repeatable=True, game_id=GAME_ID
)


def _hook(text: str, shape: tuple[LineTest, ...] = (replies.is_ok,)) -> Command:
    return Command(text, text[0], shape, restarts_frames=text[0] == "J", game_id=GAME_ID)


def state() -> Command:
    return _STATE


def seed(value: int) -> Command:
    return _hook(f"R {within('a seed', value, 0, MAX_SEED)}")


def force(dice: Iterable[int]) -> Command:
    faces = [str(within("a die", face, 1, 6)) for face in dice]
    if len(faces) != 5:
        raise BadInput(f"a forced roll takes five dice, not {len(faces)}")
    return _hook("F " + " ".join(faces))


def jump(letter: str) -> Command:
    if letter not in JUMP_LETTERS:
        raise BadInput(f"a jump goes to one of {' '.join(JUMP_LETTERS)}, not {letter!r}")
    return _hook(f"J {letter}", MAY_BE_REFUSED)


def purse(amount: int) -> Command:
    return _hook(f"M {within('the purse', amount, 0, MAX_PURSE)}")


def soft_reboot() -> Command:
    return _hook("V")


def autoplay(on: bool) -> Command:
    return _hook("A 1" if on else "A 0")


def cursor(focus: int, index: int) -> Command:
    focus = within("the cursor's focus", focus, Focus.DICE, Focus.CARD)
    index = within("the cursor's index", index, 0, 4 if focus == Focus.DICE else 12)
    return _hook(f"C {focus} {index}", MAY_BE_REFUSED)


def score(box: int) -> Command:
    return _hook(f"G {within('a box', box, 0, 12)}", MAY_BE_REFUSED)


def check_query(line: str) -> None:
    """Any other raw line would change the game behind the model's back."""
    if raw(line).letter not in ("?", "!", "P", "S", "H"):
        raise IllegalMove(
            "beside CHYacht's own steps, `say` may only ask (?, !, P, S or H), "
            "since the rig's model cannot follow a raw line"
        )


class YachtHooks(Hooks):
    hook_s = 0.0
    probe = _STATE

    _forced_rolls = 0  # Since time last passed, so certainly still in the queue.

    def foresee_reply(self, command: Command) -> Command:
        if command.letter == _STATE.letter:
            return _STATE._replace(text=command.text)
        if command.letter in tuple("RFJMVACG"):
            return _hook(command.letter, MAY_BE_REFUSED)._replace(text=command.text)
        return command

    def note(self, command: Command) -> None:
        super().note(command)
        if command.letter in ("N", "V", "L"):
            self._forced_rolls = 0
        elif command.letter == "F":
            self._forced_rolls += 1

    def trap(self, command: Command) -> str | None:
        if command.letter == "F" and self._forced_rolls > FORCED_ROLLS_QUEUED:
            return f"the board queues {FORCED_ROLLS_QUEUED} forced rolls, and no more"
        return super().trap(command)
