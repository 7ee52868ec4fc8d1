"""CHYacht's own debug commands, which are its hooks, and its state line."""

import re
from collections.abc import Iterable, Sequence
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

_SEATS_AFTER_JUMP = {"P": 1, "C": 2, "2": 2, "3": 3, "4": 4}

_NAMED_FIELD = re.compile(rb" [A-Za-z_][\w.]*=[!-{}~]*")
# Any number is let through: a die of 7 is the firmware's fault, and must not look like the link's.
_NUMBER = rb"(?: -?\d{1,10})"
_ADDED = rb"(?: [ -{}~]*)?"
_STATE_LINE = re.compile(
    rb"STATE(%b{8})%b \|(%b{6})%b \|(%b+)(?: (?!-?\d+(?:[ A-Za-wyz]|$))[ -~]*)?"
    % (_NUMBER, _ADDED, _NUMBER, _ADDED, _NUMBER)
)
_RUNS_INTO_A_REPLY = re.compile(rb"(?<!=)(?:OK(?: \d+)?|ERR|FAULT none)$|.STATE |CHYD ")


@lru_cache(maxsize=256)
def _groups(line: bytes) -> tuple[bytes, ...] | None:
    """The three known groups of a state line. Only the last may still hold added numbers."""
    found = _STATE_LINE.fullmatch(_NAMED_FIELD.sub(b"", line))
    return found.groups() if found and not _RUNS_INTO_A_REPLY.search(line) else None


def is_state(line: bytes) -> bool:
    return line.startswith(b"STATE ") and _groups(line) is not None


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
    """Numbers that a build has added after `over` must be gone: `YachtHooks` sees to that."""
    turn, tray, scores = ([int(n) for n in group.split()] for group in _groups(line) or ())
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


def _may_change_seats(command: Command) -> bool:
    return command.letter in ("V", "L") or (command.letter == "K" and command.number != 0)


class YachtHooks(Hooks):
    hook_s = 0.0
    probe = _STATE

    _forced_rolls = 0  # Since time last passed, so certainly still in the queue.

    _seats: int | None = None  # Of the game that a jump has just started.
    _added: int | None = None  # How many numbers this build has after `over`.
    _added_before: int = 0  # The same on the last link, since when the board may have been flashed.

    def inherit(self, earlier: Hooks) -> None:
        if isinstance(earlier, YachtHooks):
            self._added_before = earlier._added_before if earlier._added is None else earlier._added

    def without_additions(self, batch: Sequence[Command], lines: list[bytes]) -> list[bytes]:
        lines, at = lines.copy(), 0
        for command in batch:
            if command.letter == "H" and (groups := _groups(lines[at])):
                scores = groups[2].split()
                known = scores[: len(scores) - self._count_added(groups)]
                lines[at] = b"STATE%b |%b | %b" % (*groups[:2], b" ".join(known))
            elif command.letter == "J" and lines[at] == b"OK":
                self._seats = _SEATS_AFTER_JUMP.get(command.text[1:].strip()[:1])
            elif _may_change_seats(command):
                self._seats = None
            at += len(command.shape)
        return lines

    def _count_added(self, groups: tuple[bytes, ...]) -> int:
        """A number after `over` looks like a total, so count them where the seats are known.

        The first count stands for the whole link, so a game with a seat too many still shows it.
        """
        if self._added is None:
            turn, tray, scores = (group.split() for group in groups)
            has_no_game = set(turn[1:4] + tray) == {b"0"}
            seats = 0 if has_no_game else self._seats
            if seats is None:  # A game from before the link. Only a reboot's check judges that.
                flags = [n for n in range(len(scores) - 1) if scores[-1 - n] in (b"0", b"1")]
                return self._added_before if self._added_before in flags else min(flags, default=0)
            self._added = max(len(scores) - seats - 1, 0)
        return min(self._added, len(groups[2].split()) - 1)

    def foresee_reply(self, command: Command) -> Command:
        if command.letter == _STATE.letter:
            return _STATE._replace(text=command.text)
        if command.letter in tuple("RFJMVACG"):
            return _hook(command.letter, MAY_BE_REFUSED)._replace(text=command.text)
        return command

    def note(self, command: Command) -> None:
        super().note(command)
        if command.letter in ("J", "V"):  # Its reply may be lost.
            self._seats = None
        if command.letter in ("N", "V", "L"):
            self._forced_rolls = 0
        elif command.letter == "F":
            self._forced_rolls += 1

    def trap(self, command: Command) -> str | None:
        if command.letter == "F" and self._forced_rolls > FORCED_ROLLS_QUEUED:
            return f"the board queues {FORCED_ROLLS_QUEUED} forced rolls, and no more"
        return super().trap(command)
