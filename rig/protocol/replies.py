"""What the board's reply lines look like, and what they mean."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache

from rig.protocol.screenshot import SCREENSHOT_BYTES, Screenshot
from rig.verdict import FirmwareFailure

GAME_ID = "CHYD"

LineTest = Callable[[bytes], object]

is_ok: LineTest = b"OK".__eq__
is_error: LineTest = b"ERR".__eq__
is_ok_or_error: LineTest = frozenset((b"OK", b"ERR")).__contains__
is_tick_ack = re.compile(rb"OK \d{1,10}").fullmatch
is_greeting = re.compile(GAME_ID.encode() + rb" \d[ -~]*").fullmatch
is_fault_report = re.compile(rb"ERR|FAULT none|FAULT(?: \w+=[0-9a-fA-F]{8}){5,}").fullmatch
is_perf = re.compile(
    rb"PERF rnd=\d+ max=\d+ late=\d+ frames=\d+ stk=\d+(?: \w+=[!-~]*)* ?"
).fullmatch
is_screenshot_header = re.compile(rb"FB (\d{1,10}) %d" % SCREENSHOT_BYTES).fullmatch
# Any number is let through: a die of 7 is the firmware's fault, and must not look like the link's.
is_state = re.compile(rb"STATE(?: -?\d{1,10}){8} \|(?: -?\d{1,10}){6} \|(?: -?\d{1,10})+").fullmatch


def is_screenshot(reply: bytes) -> bool:
    """The line reader hands over a screenshot as one item: its header, LF, then its bytes."""
    return len(reply) > SCREENSHOT_BYTES and reply.startswith(b"FB ")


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


@dataclass(frozen=True)
class Perf:
    """The reply to `P`. A simulator reports 0 for the times and the stack."""

    mean_us: int
    worst_us: int
    late_frames: int
    frames: int
    stack_bytes: int
    extra: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Fault:
    """The registers of the last crash."""

    mcause: int
    mepc: int
    mtval: int
    ra: int
    sp: int

    def __str__(self) -> str:
        return " ".join(f"{name}={value:08x}" for name, value in vars(self).items())


Reply = bool | int | str | State | Screenshot | Perf | Fault | None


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


def decode_tick_ack(line: bytes) -> int:
    return int(line[3:])


def decode_screenshot(reply: bytes) -> Screenshot:
    header, _, raw = reply.partition(b"\n")
    return Screenshot(raw, int(header.split()[1]))


def decode_perf(line: bytes) -> Perf:
    fields = [word.split("=", 1) for word in line.decode().split()[1:]]
    mean_us, worst_us, late_frames, frames, stack_bytes = (int(value) for _, value in fields[:5])
    return Perf(mean_us, worst_us, late_frames, frames, stack_bytes, dict(fields[5:]))


def decode_fault(line: bytes) -> Fault | None:
    """None for no crash, and for older firmware, which does not know the question."""
    registers = [int(value, 16) for value in re.findall(rb"=(\w+)", line)]
    return Fault(*registers[:5]) if registers else None


def printable(reply: bytes, limit: int = 120) -> str:
    """A received line as text that is safe to show, whatever its bytes."""
    if is_screenshot(reply):
        reply = reply.partition(b"\n")[0]
    text = reply[:limit].decode("latin-1").encode("unicode_escape").decode()
    return text if len(reply) <= limit else f"{text}... ({len(reply)} bytes)"
