"""The commands that all games share. The firmware checks almost nothing, so this does."""

import operator
import re
from collections.abc import Callable
from enum import IntFlag
from typing import TYPE_CHECKING, NamedTuple

from rig import lazy_names
from rig.protocol import replies
from rig.protocol.replies import LineTest, Reply
from rig.verdict import BadInput

MAX_LINE_CHARACTERS = 99
MAX_TICKS = 65_535
TICKS_A_SECOND = 60
TICKS_PER_FRAME = 3  # In lockstep a board draws once in this many ticks.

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
    is_repeatable: bool = False  # It changes nothing, so it may be sent again if its reply is lost.
    restarts_frames: bool = False  # The frame counter is not known after it.
    game_id: str = ""  # The game whose hook it is. No other is ever sent it.


_HELLO = Command("?", "?", (replies.is_greeting,), replies.decode_greeting, is_repeatable=True)
_FAULT = Command("!", "!", (replies.is_fault_report,), replies.decode_fault, is_repeatable=True)
_SCREENSHOT = Command(
    "S", "S", (replies.is_screenshot,), replies.decode_screenshot, is_repeatable=True
)
_PERF = Command("P", "P", (replies.is_perf,), replies.decode_perf)
_TICK_ACK = (replies.is_tick_ack,)
MAY_BE_REFUSED = (replies.is_ok_or_error,)


def hello() -> Command:
    return _HELLO


def fault() -> Command:
    return _FAULT


def screenshot() -> Command:
    return _SCREENSHOT


def perf() -> Command:
    return _PERF


def lockstep(on: bool) -> Command:
    return Command("L1" if on else "L0", "L", restarts_frames=True)


def ticks(count: int) -> Command:
    count = within("a number of ticks", count, 1, MAX_TICKS)
    return Command(f"N {count}", "N", _TICK_ACK, replies.decode_tick_ack, count)


def buttons(mask: int) -> Command:
    mask = within("a button mask", mask, 0, 0xFF)
    return Command(f"K {mask:x}", "K", number=mask)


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
        return Command(text, letter, MAY_BE_REFUSED, number=int(mask[1] or "0", 16) & 0xFF)
    for query in (_HELLO, _FAULT, _SCREENSHOT, _PERF):
        if letter == query.letter:
            return query._replace(text=text)
    return Command(text, letter, MAY_BE_REFUSED if letter == "L" else (), restarts_frames=True)


def as_heard(line: bytes) -> bytes:
    """What the firmware keeps: a byte that is not text, or one too many, drops all before it."""
    tail = _UNPRINTABLE.split(line)[-1]
    return tail[len(tail) - len(tail) % (MAX_LINE_CHARACTERS + 1) :]


def within(what: str, value: int, lowest: int, highest: int) -> int:
    try:
        number = int(operator.index(value))
    except TypeError:
        raise BadInput(f"{what} must be a whole number, not {value!r}") from None
    if not lowest <= number <= highest:
        raise BadInput(f"{what} must be from {lowest:d} to {highest:d}, not {number}")
    return number


# CHYacht's hooks were released under this module's name.
if not TYPE_CHECKING:
    _HOOKS = (
        "state",
        "seed",
        "force",
        "jump",
        "purse",
        "soft_reboot",
        "autoplay",
        "cursor",
        "score",
    )
    _LIMITS = ("MAX_SEED", "MAX_PURSE", "JUMP_LETTERS")
    __getattr__ = lazy_names(dict.fromkeys([*_HOOKS, *_LIMITS], "rig.games.chyacht.wire"))
