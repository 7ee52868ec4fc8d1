"""One round trip at a time over a link, each proved to be answered by its own replies.

The protocol has no sequence numbers, so every round trip ends in something that the one before
cannot have ended in: the frame number that its `N` must reach, or else a fence, which is `?` and
`!` by turns.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from rig.protocol import commands, replies
from rig.protocol.commands import Command
from rig.protocol.errors import LinkGlitch, Silence
from rig.protocol.framing import Barrier, LineReader, salvage
from rig.protocol.replies import LineTest
from rig.protocol.transcript import WireLog

_FENCES = (commands.hello(), commands.fault())
_KEPT_LINES = 1000
# Two whole frames, so that ticks run in such strides draw the same pictures as in one go.
SHORT_STRIDE_TICKS = 6


class Link(Protocol):
    """A byte pipe to a board. It raises only the rig's own errors."""

    def write(self, data: bytes) -> None: ...

    def read(self, timeout_s: float) -> bytes:
        """Whatever has arrived, as soon as anything has. It may give up early, with nothing."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Deadlines:
    reply_s: float = 2.0
    tick_s: float = 0.02  # Twice the worst case: a frame of 28 ms is drawn every three ticks.
    greeting_s: float = 6.0  # For the first answer on a new link, while the game starts.
    stride_ticks: int = commands.MAX_TICKS  # A longer `N` is split, and each part has a deadline.


class Exchange:
    """Lives as long as its link."""

    def __init__(self, link: Link, deadlines: Deadlines, log: WireLog) -> None:
        self.link = link
        self.deadlines = deadlines
        self.greeting = ""
        self.search_s = 0.0  # How much longer than usual the game may take over ticks.
        self.in_step = False  # False while anything may be on its way from the board.
        self.heard: list[bytes] = []  # In the last round trip.
        self._log = log
        self._reader = LineReader()
        self._frame: int | None = None
        self._ack_due: float | None = None
        self._last_look = 0.0
        self._fence: LineTest | None = None  # Of the last round trip.
        self._fences = 0
        self._barriers = 0

    def round_trip(self, batch: Sequence[Command]) -> list[bytes] | None:
        """The batch's reply lines, or None if they cannot be had for certain."""
        ticks = batch[-1].number if batch[-1].letter == "N" else 0
        request, shape, fence_at = self._plan(batch, ticks)
        deadline = self._deadline(ticks)
        self._frame, frame = None, self._frame
        self._ack_due = deadline if ticks else None
        self.write(request)
        lines = self._read_shape(shape, deadline) or self._read_on(shape, deadline)
        self._ack_due = None
        if lines is None:
            return None
        self.in_step = True
        self._frame = replies.decode_tick_ack(lines[-1]) if ticks else frame
        if fence_at is not None:
            del lines[fence_at]
        return lines

    def heard_without_fence(self) -> list[bytes]:
        """What the batch itself was answered with, as far as can be told."""
        lines = self.heard.copy()
        if self._fence:
            for at in reversed(range(len(lines))):
                if self._fence(lines[at]):
                    del lines[at]
                    break
        return lines

    def ask_unforeseen(self, command: Command, extra_s: float = 0.0) -> list[bytes]:
        """All that a command of unknown effect is answered with."""
        self._frame = None
        self.write(command.text.encode() + b"\n")
        return self.resynchronise(at_once=False, extra_s=extra_s)

    def listen_during(self, ticks: Command, extra_s: float) -> list[bytes] | None:
        """What the game says of itself while ticks run. None if they are never acknowledged."""
        self._frame = None
        self.write(ticks.text.encode() + b"\n")
        if not self._read_until(replies.is_tick_ack, self._deadline(ticks.number) + extra_s):
            return None
        return self.heard[:-1]

    def write(self, data: bytes) -> None:
        self.in_step = False
        self.heard = []
        self._log.add(data, self.heard)
        self.link.write(data)

    def resynchronise(self, *, at_once: bool = True, extra_s: float = 0.0) -> list[bytes]:
        """Drain the link by asking. Returns what was still on its way."""
        if self._ack_due is not None:  # Ctrl-C cut a round trip short, and its ticks may be owed.
            self._read_until(replies.is_tick_ack, self._ack_due)
            self._ack_due = None
        reply_s = self.deadlines.reply_s
        patience_s = 2 * reply_s + extra_s if self.greeting else self.deadlines.greeting_s
        give_up = time.monotonic() + patience_s
        wait_s = reply_s / 4 if at_once else patience_s
        lines: list[bytes] = []
        while (now := time.monotonic()) < give_up:
            self._barriers += 1
            barrier = Barrier(self._barriers)
            self.write(barrier.request)
            if self._read_barrier(barrier, lines, min(now + wait_s, give_up)):
                self.in_step = True
                return barrier.before(lines)
            wait_s *= 1.5
        if self.heard and any(line.startswith(b"FAULT ") or self._greets(line) for line in lines):
            raise LinkGlitch("the board answers, but its replies keep going astray")
        last = self._reader.unread or (lines[-1] if lines else b"")
        sent = f"; the last that it sent was '{replies.printable(last)}'" if last else ""
        raise Silence(f"the board did not answer `?` within {patience_s:g} s{sent}")

    def _deadline(self, ticks: int) -> float:
        ticks_s = ticks * self.deadlines.tick_s + self.search_s if ticks else 0
        return time.monotonic() + self.deadlines.reply_s + ticks_s

    def _greets(self, line: bytes) -> bool:
        return bool(line) and line == self.greeting.encode()

    def _plan(
        self, batch: Sequence[Command], ticks: int
    ) -> tuple[bytes, list[LineTest], int | None]:
        """The bytes to send, the lines to expect, and which of those is the fence's."""
        texts: list[str] = []
        shape: list[LineTest] = []
        for command in batch:
            texts.append(command.text)
            shape += command.shape
            if command.restarts_frames:
                self._frame = None
        fence_at = None
        if ticks and self._frame is not None:
            shape[-1] = (b"OK %d" % (self._frame + ticks)).__eq__
        else:
            self._fences += 1
            fence = _FENCES[self._fences % 2]
            behind = 1 if ticks else 0  # Nothing may follow an N, so there the fence goes first.
            fence_at = len(shape) - behind
            texts.insert(len(texts) - behind, fence.text)
            shape.insert(fence_at, fence.shape[0])
        shape = [self._greets if test is replies.is_greeting else test for test in shape]
        self._fence = None if fence_at is None else shape[fence_at]
        return ("\n".join(texts) + "\n").encode(), shape, fence_at

    def _read_shape(self, shape: list[LineTest], deadline: float) -> list[bytes] | None:
        for is_expected in shape:
            line = self._read_reply(deadline, screenshots=is_expected is replies.is_screenshot)
            if line is None or not is_expected(line):
                return None
        return self.heard.copy()

    def _read_on(self, shape: list[LineTest], deadline: float) -> list[bytes] | None:
        """After a surprise, gather all that the board has to say and look for the replies in it."""
        lines = self.heard
        if self._ack_due is not None:
            while not self._has_own_ack(shape) and self._read_until(shape[-1], deadline):
                pass
            self._ack_due = None
            if found := salvage(lines, shape):
                return found
        try:
            lines = lines + self.resynchronise()
        finally:
            self.heard = lines
        return None if replies.is_screenshot in shape else salvage(lines, shape)

    def _has_own_ack(self, shape: list[LineTest]) -> bool:
        """Whether the last line is this `N`'s. With the frame unknown, only a fence can tell."""
        heard = self.heard
        if not (heard and shape[-1](heard[-1])):
            return False
        return shape[-1] is not replies.is_tick_ack or any(map(shape[-2], heard))

    def _read_until(self, is_wanted: LineTest, deadline: float) -> bool:
        while (line := self._read_reply(deadline)) is not None:
            if is_wanted(line):
                return True
        return False

    def _read_barrier(self, barrier: Barrier, lines: list[bytes], deadline: float) -> bool:
        while (line := self._read_reply(deadline)) is not None:
            lines.append(line)
            del lines[:-_KEPT_LINES]
            if greeting := barrier.greeting(lines):
                self.greeting = greeting.decode()
                return True
        return False

    def _read_reply(self, deadline: float, *, screenshots: bool = False) -> bytes | None:
        while (line := self._reader.next_reply(screenshots=screenshots)) is None:
            # Look once more after the deadline: it may be this process that was held up.
            if self._last_look >= deadline:
                return None
            self._last_look = time.monotonic()
            self._reader.feed(self.link.read(max(deadline - self._last_look, 0)))
        if len(self.heard) >= _KEPT_LINES:
            del self.heard[0]
        self.heard.append(line)
        return line
