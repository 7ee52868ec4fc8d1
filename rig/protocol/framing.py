"""Bytes into whole replies, and a round trip's own replies out of stale and damaged ones."""

import re
from collections import Counter
from collections.abc import Sequence

from rig.protocol import replies
from rig.protocol.replies import LineTest
from rig.protocol.screenshot import SCREENSHOT_BYTES

MAX_LINE_BYTES = 1024

_SCREENSHOT_HEADER = re.compile(rb"FB \d{1,10} %d$" % SCREENSHOT_BYTES)
_GAME_ID = re.compile(rb"[A-Z][A-Z0-9]+\b")
_NOT_READINGS = {replies.is_ok_or_error, replies.is_tick_ack, replies.is_fault_report}


class LineReader:
    """Splits what the board sends at LF. Noise without an LF comes out in bounded pieces."""

    def __init__(self) -> None:
        self.unread = b""

    def feed(self, data: bytes) -> None:
        self.unread += data

    def next_reply(self, *, screenshots: bool = False) -> bytes | None:
        """The next line, or None until it is whole.

        With `screenshots`, a screenshot's header and bytes come as one reply. Without, they are
        lines and noise like any other, so that a short one cannot swallow the replies after it.
        """
        unread = self.unread
        end = unread.find(b"\n", 0, MAX_LINE_BYTES)
        if end < 0:
            # Half is left, since a reply may have begun there behind a print with no newline.
            return self._take(MAX_LINE_BYTES // 2) if len(unread) >= MAX_LINE_BYTES else None
        line = unread[:end].removesuffix(b"\r")
        if screenshots and (header := _SCREENSHOT_HEADER.search(line)):
            if header.start():
                return self._take(header.start())
            size = end + 1 + SCREENSHOT_BYTES
            return self._take(size) if len(unread) >= size else None
        self.unread = unread[end + 1 :]
        return line

    def _take(self, size: int) -> bytes:
        taken, self.unread = self.unread[:size], self.unread[size:]
        return taken


def salvage(lines: Sequence[bytes], shape: Sequence[LineTest]) -> list[bytes] | None:
    """The replies that `shape` expects, if they are all there and leave no room for doubt."""
    for end in range(len(shape), len(lines) + 1):
        found = _ending_at(lines[:end], shape)
        if found and _is_unambiguous(found, lines, shape):
            return found
    return None


def _ending_at(lines: Sequence[bytes], shape: Sequence[LineTest]) -> list[bytes] | None:
    """Match backwards from the last line, passing over nothing but a line said twice."""
    found: list[bytes] = []
    for line in reversed(lines):
        if shape[-1 - len(found)](line):
            found.append(line)
            if len(found) == len(shape):
                return found[::-1]
        elif not found or line != found[-1]:
            break
    return None


def _is_unambiguous(
    found: Sequence[bytes], lines: Sequence[bytes], shape: Sequence[LineTest]
) -> bool:
    """A spare ERR may be the true answer to a command, and a spare reading the true reading."""
    if lines.count(b"ERR") != found.count(b"ERR"):
        return False
    for is_reading in set(shape) - _NOT_READINGS:
        taken = set(filter(is_reading, found))
        if taken and taken != set(filter(is_reading, lines)):
            return False
    return True


class Barrier:
    """Harmless questions whose answers make a pattern that nothing sent earlier can make.

    Replies keep their order, so once the pattern has arrived nothing older is on its way.
    """

    def __init__(self, serial_number: int) -> None:
        self._greetings = 3 + serial_number % 8
        # The first `?` is spent on ending any half line, in either direction.
        self.request = b"?\n!\n" + b"?\n" * self._greetings + b"!\n"

    def find(self, lines: Sequence[bytes], known: bytes) -> tuple[bytes, list[bytes]] | None:
        """If `lines` end with the pattern: the game's greeting, and all that is not an answer."""
        closing = _fault_report(lines[-1])
        if closing is None:
            return None
        opening = next((at for at in range(len(lines) - 2, -1, -1) if _fault_report(lines[at])), -1)
        if opening < 0 or _fault_report(lines[opening]) != closing:
            return None
        # A print with no newline that comes before every reply shows itself before this one.
        between = [
            it.removeprefix(lines[-1].removesuffix(closing)) for it in lines[opening + 1 : -1]
        ]
        greeting = known or self._likely_greeting(between)
        counts = between.count(greeting), sum(line.endswith(greeting) for line in between)
        if not greeting or self._greetings not in counts:
            return None
        earlier = list(lines[:opening])
        for at in reversed(range(len(earlier))):
            if earlier[at].endswith(greeting):
                earlier[at : at + 1] = filter(None, [earlier[at].removesuffix(greeting)])
                break
        return greeting, earlier + [line for line in between if not line.endswith(greeting)]

    def _likely_greeting(self, lines: Sequence[bytes]) -> bytes:
        counts = Counter(filter(replies.is_greeting, lines))
        # In the barrier before this one, a print that comes with every command has this count.
        if self._greetings - 1 in counts.values():
            return b""
        repeated = [line for line, count in counts.items() if count == self._greetings]
        return min(repeated, key=lambda line: not _GAME_ID.match(line), default=b"")


def _fault_report(line: bytes) -> bytes | None:
    report = line[max(line.rfind(b"FAULT "), 0) :]
    return report if replies.is_fault_report(report) else None
