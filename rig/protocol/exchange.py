"""One round trip at a time over a link, each proved to be answered by its own replies.

The protocol has no sequence numbers, so every round trip ends in something that the one before
cannot have ended in: the frame number that its `N` must reach, or else a fence, which is `?` and
`!` by turns. The game's debug prints are passed over, and never stand in for a reply.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Protocol

from rig.protocol import commands, replies
from rig.protocol.commands import Command
from rig.protocol.errors import LinkGlitch, Silence
from rig.protocol.framing import Barrier, LineReader, salvage
from rig.protocol.prints import Possible, Prints, certain, fit
from rig.protocol.replies import LineTest
from rig.protocol.transcript import WireLog

_FENCES = (commands.hello(), commands.fault())
_HOOK_ANSWERS = (b"OK", b"ERR", b"HELD")
_KEPT_LINES = 1000
_LOGGED_LINES = 200  # Of one round trip: the first half of them, and the last.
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

    def __init__(self, link: Link, deadlines: Deadlines, log: WireLog, prints: Prints) -> None:
        self.link = link
        self.deadlines = deadlines
        self.greeting = b""
        self.search_s = 0.0  # How much longer than usual the game may take over ticks.
        self.in_step = False  # False while anything may be on its way from the board.
        self.heard: list[bytes] = []  # The replies of the last round trip.
        self._lines: list[bytes] = []  # The same with the prints, as they came.
        self._logged: list[bytes] = []
        self._shape: Sequence[LineTest] = ()
        self._picture_end = b""
        self._has_printed = False
        self._log = log
        self._prints = prints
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
        self._shape = shape
        self.write(request)
        lines = self._read_shape(shape, deadline) or self._read_on(shape, deadline)
        self._ack_due = None
        if lines is None or (replies.is_screenshot in shape and self._may_be_padded()):
            self._prints.doubt()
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
        return self._hook_lines(self._drain(at_once=False, extra_s=extra_s))

    def listen_during(self, ticks: Command, extra_s: float) -> list[bytes] | None:
        """The answer to a held line, if it comes while ticks run. None if they never end."""
        self._frame, self._shape = None, ()
        self.write(ticks.text.encode() + b"\n")
        if not self._read_until(replies.is_tick_ack, self._deadline(ticks.number) + extra_s):
            return None
        return self._hook_lines(self._lines[:-1]) if self.heard[:-1] else []

    def write(self, data: bytes) -> None:
        self.in_step = False
        self.heard, self._lines, self._logged = [], [], []
        self._log.add(data, self._logged)
        self.link.write(data)

    def resynchronise(self) -> None:
        """Drain the link by asking."""
        is_new_link = not self.greeting
        for line in self._drain():
            if is_new_link and self._prints.as_reply(line, (), self.greeting) is None:
                self._prints.note(line)

    def _hook_lines(self, lines: list[bytes]) -> list[bytes]:
        """What a hook says cannot be told from a print, except that its answer comes last."""
        ends = [at for at, line in enumerate(lines) if line in _HOOK_ANSWERS]
        if ends:
            return lines[: ends[-1] + 1]
        for at in reversed(range(len(lines))):
            if (answer := self._prints.as_reply(lines[at], (), self.greeting)) in _HOOK_ANSWERS:
                self._prints.note(lines[at].removesuffix(answer))
                return [*lines[:at], bytes(answer)]
        return lines

    def _drain(self, *, at_once: bool = True, extra_s: float = 0.0) -> list[bytes]:
        """What was still on its way."""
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
            if found := self._read_barrier(barrier, lines, min(now + wait_s, give_up)):
                self.in_step = True
                self.greeting, others = found
                return others
            wait_s *= 1.5
        if self._lines and any(line.startswith(b"FAULT ") or self._greets(line) for line in lines):
            raise LinkGlitch("the board answers, but its replies keep going astray")
        last = self._reader.unread or (lines[-1] if lines else b"")
        sent = f"; the last that it sent was '{replies.printable(last)}'" if last else ""
        raise Silence(f"the board did not answer `?` within {patience_s:g} s{sent}")

    def _deadline(self, ticks: int) -> float:
        ticks_s = ticks * self.deadlines.tick_s + self.search_s if ticks else 0
        return time.monotonic() + self.deadlines.reply_s + ticks_s

    def _greets(self, line: bytes) -> bool:
        return bool(line) and line == self.greeting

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
        pictures, at = shape.count(replies.is_screenshot), 0
        while (line := self._read_reply(deadline, screenshots=pictures > 0)) is not None:
            if pictures and replies.is_screenshot(line):
                pictures -= 1
            if shape[-1](line) and (found := fit(self.heard, shape)):
                self._prints.note_possible(self.heard, found)
                self._has_printed |= self._lines != found
                return list(map(bytes, found))
            if not isinstance(line, Possible):
                while at < len(shape) and not shape[at](line):
                    at += 1
                at += 1
                if at >= len(shape):
                    break
        return None

    def _may_be_padded(self) -> bool:
        """A print can make up a short screenshot's length. Its end must then be seen twice."""
        in_doubt = False
        for picture, after in pairwise(self._lines):
            if replies.is_screenshot(picture):
                end, last_end = picture[-2:], self._picture_end
                runs_on = 32 <= end[1] < 127 and after not in certain(self.heard)
                in_doubt |= end != last_end and (runs_on or end[1] in b"\r\n")
                self._picture_end = end
        return in_doubt and getattr(self.link, "can_lose_bytes", True)

    def _read_on(self, shape: list[LineTest], deadline: float) -> list[bytes] | None:
        """After a surprise, gather all that the board has to say and look for the replies in it."""
        lines, with_prints = self.heard, self._lines
        if self._ack_due is not None:
            while not self._has_own_ack(shape) and self._read_until(shape[-1], deadline):
                pass
            self._ack_due = None
            if found := _salvage(lines, shape):
                return found
        try:
            later = self._drain()
            with_prints = with_prints + later
            sorted_out = (self._prints.as_reply(line, shape, self.greeting) for line in later)
            lines = lines + list(filter(None, sorted_out))
        finally:
            # From a game that has never printed, a strange line is more likely a wrong reply.
            self.heard = lines if self._has_printed else with_prints
        return None if replies.is_screenshot in shape else _salvage(lines, shape)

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

    def _read_barrier(
        self, barrier: Barrier, lines: list[bytes], deadline: float
    ) -> tuple[bytes, list[bytes]] | None:
        while (line := self._read_line(deadline)) is not None:
            lines.append(line)
            del lines[:-_KEPT_LINES]
            if found := barrier.find(lines, self.greeting):
                return found
        return None

    def _read_reply(self, deadline: float, *, screenshots: bool = False) -> bytes | None:
        while (line := self._read_line(deadline, screenshots=screenshots)) is not None:
            if reply := self._prints.as_reply(line, self._shape, self.greeting):
                self.heard.append(reply)
                del self.heard[:-_KEPT_LINES]
                return reply
            self._prints.note(line)
        return None

    def _read_line(self, deadline: float, *, screenshots: bool = False) -> bytes | None:
        while (line := self._reader.next_reply(screenshots=screenshots)) is None:
            # Look once more after the deadline: it may be this process that was held up.
            if self._last_look >= deadline:
                return None
            self._last_look = time.monotonic()
            self._reader.feed(self.link.read(max(deadline - self._last_look, 0)))
        self._lines.append(line)
        del self._lines[:-_KEPT_LINES]
        self._logged.append(line)
        if len(self._logged) > _LOGGED_LINES:
            self._logged[_LOGGED_LINES // 2 : _LOGGED_LINES // 2 + 2] = [b"(lines left out)"]
        return line


def _salvage(lines: list[bytes], shape: list[LineTest]) -> list[bytes] | None:
    found = salvage(certain(lines), shape) or salvage(lines, shape)
    return found and list(map(bytes, found))
