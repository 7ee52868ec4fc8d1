"""Bytes into whole replies, and a round trip's own replies out of stale and damaged ones."""

from collections.abc import Sequence

from rig.protocol import replies
from rig.protocol.replies import LineTest, is_screenshot_header
from rig.protocol.screenshot import SCREENSHOT_BYTES

MAX_LINE_BYTES = 512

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
            return self._take(MAX_LINE_BYTES) if len(unread) >= MAX_LINE_BYTES else None
        line = unread[:end].removesuffix(b"\r")
        if screenshots and is_screenshot_header(line):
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
        self._greetings = 2 + serial_number % 8
        # The first `?` is spent on ending any half line, in either direction.
        self.request = b"?\n!\n" + b"?\n" * self._greetings + b"!\n"

    def greeting(self, lines: Sequence[bytes]) -> bytes | None:
        """The game's greeting, whichever game it is, if `lines` end with the pattern."""
        if len(lines) < self._greetings + 2:
            return None
        opening, *greetings, closing = lines[-self._greetings - 2 :]
        if not (replies.is_fault_report(opening) and opening == closing):
            return None
        if len(set(greetings)) > 1 or not replies.is_greeting(greetings[0]):
            return None
        return greetings[0]

    def before(self, lines: Sequence[bytes]) -> list[bytes]:
        """What arrived ahead of the answers to this barrier."""
        earlier = list(lines[: -self._greetings - 2])
        return earlier[:-1] if earlier[-1:] == [lines[-2]] else earlier
