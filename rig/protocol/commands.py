"""The commands of a debug build. The firmware checks almost nothing, so each is checked here."""

import operator
import re
from collections.abc import Callable, Iterable
from enum import IntFlag
from typing import NamedTuple

from rig.protocol import replies
from rig.protocol.replies import Focus, LineTest, Reply
from rig.verdict import BadInput

MAX_LINE_CHARACTERS = 99
MAX_TICKS = 65_535
MAX_SEED = 2**32 - 1
MAX_PURSE = 2**31 - 1
JUMP_LETTERS = tuple("TOSELPC234")
_UNPRINTABLE = re.compile(rb"[^ -~]")


class Button(IntFlag):
    A = 0x01
    B = 0x02
    UP = 0x04
    DOWN = 0x08
    LEFT = 0x10
    RIGHT = 0x20
    START = 0x40
    SELECT = 0x80


class Command(NamedTuple):
    """A line to send, and how to know its reply."""

    text: str
    letter: str
    shape: tuple[LineTest, ...] = (replies.is_ok,)  # A test for each line of the reply.
    decode: Callable[[bytes], Reply] = b"OK".__eq__  # Is given the reply's first line.
    number: int = 0  # The ticks of an `N`, or the mask of a `K`.


_HELLO = Command("?", "?", (replies.is_greeting,), bytes.decode)
_FAULT = Command("!", "!", (replies.is_fault_report,), replies.decode_fault)
_STATE = Command("H", "H", (replies.is_state, replies.is_ok), replies.decode_state)
_SCREENSHOT = Command("S", "S", (replies.is_screenshot,), replies.decode_screenshot)
_PERF = Command("P", "P", (replies.is_perf,), replies.decode_perf)
_TICK_ACK = (replies.is_tick_ack,)
_MAY_BE_REFUSED = (replies.is_ok_or_error,)


def hello() -> Command:
    return _HELLO


def fault() -> Command:
    return _FAULT


def state() -> Command:
    return _STATE


def screenshot() -> Command:
    return _SCREENSHOT


def perf() -> Command:
    return _PERF


def lockstep(on: bool) -> Command:
    return Command("L1" if on else "L0", "L")


def ticks(count: int) -> Command:
    count = _within("a number of ticks", count, 1, MAX_TICKS)
    return Command(f"N {count}", "N", _TICK_ACK, replies.decode_tick_ack, count)


def buttons(mask: int) -> Command:
    mask = _within("a button mask", mask, 0, 0xFF)
    return Command(f"K {mask:x}", "K", number=mask)


def seed(value: int) -> Command:
    return Command(f"R {_within('a seed', value, 0, MAX_SEED)}", "R")


def force(dice: Iterable[int]) -> Command:
    faces = [str(_within("a die", face, 1, 6)) for face in dice]
    if len(faces) != 5:
        raise BadInput(f"a forced roll takes five dice, not {len(faces)}")
    return Command("F " + " ".join(faces), "F")


def jump(letter: str) -> Command:
    if letter not in JUMP_LETTERS:
        raise BadInput(f"a jump goes to one of {' '.join(JUMP_LETTERS)}, not {letter!r}")
    return Command(f"J {letter}", "J", _MAY_BE_REFUSED)


def purse(amount: int) -> Command:
    return Command(f"M {_within('the purse', amount, 0, MAX_PURSE)}", "M")


def soft_reboot() -> Command:
    return Command("V", "V")


def autoplay(on: bool) -> Command:
    return Command("A 1" if on else "A 0", "A")


def cursor(focus: int, index: int) -> Command:
    focus = _within("the cursor's focus", focus, Focus.DICE, Focus.CARD)
    index = _within("the cursor's index", index, 0, 4 if focus == Focus.DICE else 12)
    return Command(f"C {focus} {index}", "C", _MAY_BE_REFUSED)


def score(box: int) -> Command:
    return Command(f"G {_within('a box', box, 0, 12)}", "G", _MAY_BE_REFUSED)


def raw(text: str) -> Command:
    """Any one line, unchecked. Its shape is empty where the reply cannot be foreseen."""
    if "\n" in text or "\r" in text:
        raise BadInput(f"{text!r} is more than one line")
    heard = as_heard(text.encode(errors="replace")).decode()
    letter = heard[:1]
    if letter == "N":
        digits = re.match(r"[ ,]*(\d*)", heard[1:])
        return ticks(int(digits[1] or 0) if digits else 0)._replace(text=text)
    if mask := re.match(r"K[ ,]*([0-9a-fA-F]*)", heard):
        return Command(text, letter, _MAY_BE_REFUSED, number=int(mask[1] or "0", 16) & 0xFF)
    for query in (_HELLO, _FAULT, _STATE, _SCREENSHOT, _PERF):
        if letter == query.letter:
            return query._replace(text=text)
    return Command(text, letter, _MAY_BE_REFUSED if letter and letter in "LRFJMVACG" else ())


def as_heard(line: bytes) -> bytes:
    """What the firmware keeps: a byte that is not text, or one too many, drops all before it."""
    tail = _UNPRINTABLE.split(line)[-1]
    return tail[len(tail) - len(tail) % (MAX_LINE_CHARACTERS + 1) :]


def _within(what: str, value: int, lowest: int, highest: int) -> int:
    try:
        number = int(operator.index(value))
    except TypeError:
        raise BadInput(f"{what} must be a whole number, not {value!r}") from None
    if not lowest <= number <= highest:
        raise BadInput(f"{what} must be from {lowest:d} to {highest:d}, not {number}")
    return number
