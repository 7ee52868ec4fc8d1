"""Finding a round trip's own replies among stale, repeated and damaged ones. No I/O."""

from collections.abc import Sequence

from rig.protocol import replies
from rig.protocol.replies import LineTest

_REPLY_WORDS = (b"OK", b"ERR", b"STATE", b"FAULT", b"PERF", b"FB")


def salvage(lines: Sequence[bytes], shape: Sequence[LineTest]) -> list[bytes] | None:
    """The replies that `shape` expects, if they are all there and leave no room for doubt."""
    for end in range(len(shape), len(lines) + 1):
        found = _ending_at(lines[:end], shape)
        if found and _is_unambiguous(found, lines):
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


def _is_unambiguous(found: Sequence[bytes], lines: Sequence[bytes]) -> bool:
    """A spare ERR may be the true answer to a command, and a spare reading the true reading."""
    if lines.count(b"ERR") != found.count(b"ERR"):
        return False
    for is_reading in (replies.is_state, replies.is_perf):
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
        if len(set(greetings)) > 1 or greetings[0].partition(b" ")[0] in _REPLY_WORDS:
            return None
        return greetings[0]

    def before(self, lines: Sequence[bytes]) -> list[bytes]:
        """What arrived ahead of the answers to this barrier."""
        earlier = list(lines[: -self._greetings - 2])
        return earlier[:-1] if earlier[-1:] == [lines[-2]] else earlier
