"""What the board's reply lines look like, and what they mean."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from rig.protocol.screenshot import SCREENSHOT_BYTES, Screenshot

LineTest = Callable[[bytes], object]

is_ok: LineTest = b"OK".__eq__
is_error: LineTest = b"ERR".__eq__
is_ok_or_error: LineTest = frozenset((b"OK", b"ERR")).__contains__
is_tick_ack = re.compile(rb"OK \d{1,10}").fullmatch
is_fault_report = re.compile(rb"ERR|FAULT none|FAULT(?: \w+=[0-9a-fA-F]{8}){5,}").fullmatch
is_perf = re.compile(
    rb"PERF rnd=\d+ max=\d+ late=\d+ frames=\d+ stk=\d+(?: \w+=[!-~]*)* ?"
).fullmatch
is_screenshot_header = re.compile(rb"FB (\d{1,10}) %d" % SCREENSHOT_BYTES).fullmatch

REPLY_WORDS = (b"OK", b"ERR", b"HELD", b"STATE", b"FAULT", b"PERF", b"FB")
_GREETING = re.compile(rb"([!-~]+)(?:[ \t][^\x00-\x08\x0a-\x1f]*)?")


def is_greeting(line: bytes) -> bool:
    """A game chooses its own freely, so only the line's place in a conversation can prove it."""
    found = _GREETING.fullmatch(line)
    return found is not None and found[1] not in REPLY_WORDS


def decode_greeting(line: bytes) -> str:
    return line.decode(errors="backslashreplace")


def is_screenshot(reply: bytes) -> bool:
    """The line reader hands over a screenshot as one item: its header, LF, then its bytes."""
    return len(reply) > SCREENSHOT_BYTES and reply.startswith(b"FB ")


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


Reply = Any  # Whatever a command decodes its reply to.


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
