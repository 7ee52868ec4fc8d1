"""Tells a game's debug prints from its replies, and counts them for the report."""

import re
from collections.abc import Iterable, Sequence

from rig.protocol.replies import REPLY_WORDS, LineTest
from rig.verdict import Print

MOST_KINDS = 30
_MOST_REMEMBERED = 1000
_LONGEST_SHOWN = 200

_is_shared_reply = re.compile(rb"OK|ERR|HELD|OK \d{1,10}|FAULT none").fullmatch
_REPLY_START = re.compile(b"(?=%b)" % b"|".join(REPLY_WORDS))
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_NUMBER = re.compile(rb"-?\d+")


class Possible(bytes):
    """What may be a reply: the end of a print that had no newline, or a reply out of shape."""

    line: bytes  # All of it.

    @classmethod
    def within(cls, line: bytes, start: int) -> "Possible":
        reply = cls(line[start:])
        reply.line = line
        return reply


def certain(lines: Iterable[bytes]) -> list[bytes]:
    return [line for line in lines if not isinstance(line, Possible)]


def fit(lines: Sequence[bytes], shape: Sequence[LineTest]) -> list[bytes] | None:
    """The replies, if there is just one way to fill `shape` that leaves out no certain line."""
    readings: list[list[bytes]] = [[]]
    for line in lines:
        longer = [[*it, line] for it in readings if len(it) < len(shape) and shape[len(it)](line)]
        if isinstance(line, Possible):
            longer = readings + [it for it in longer if it not in readings]
        readings = longer
    whole = [it for it in readings if len(it) == len(shape)]
    return whole[0] if len(whole) == 1 else None


class Prints:
    """One object for a board's whole life. Prints that differ only in numbers count as one kind."""

    def __init__(self) -> None:
        self._kinds: dict[bytes, Print] = {}
        self._whole: set[bytes] = set()  # Proved to be prints, although they end as a reply does.

    def as_reply(self, line: bytes, shape: Sequence[LineTest], greeting: bytes) -> bytes | None:
        """The line, a `Possible` part of it, or None for a print."""

        def is_reply(text: bytes) -> bool:
            return bool(_is_shared_reply(text) or text == greeting or any(t(text) for t in shape))

        if not line or line in self._whole:
            return None
        if is_reply(line):
            return line
        if line.startswith(tuple(word + b" " for word in REPLY_WORDS)):
            return Possible.within(line, 0)
        starts = [found.start() for found in _REPLY_START.finditer(line)]
        for start in (len(line) - len(greeting), *starts):
            if 0 < start < len(line) and is_reply(line[start:]):
                # What is left of a reply that was cut short is no print.
                is_stump = any(word.startswith(line[:start]) for word in (*REPLY_WORDS, greeting))
                is_damaged = is_stump or _NOT_TEXT.search(line)
                return Possible.within(line, 0 if is_damaged else start)
        return None

    def note(self, line: bytes) -> None:
        if not line.strip() or _NOT_TEXT.search(line):
            return
        kind = _NUMBER.sub(b"#", line[:_LONGEST_SHOWN])
        text = line[:_LONGEST_SHOWN].decode(errors="backslashreplace")
        if kind not in self._kinds and len(self._kinds) >= MOST_KINDS:
            kind, text = b"", "(others)"
        self._kinds.setdefault(kind, Print(text)).count += 1

    def note_possible(self, heard: Iterable[bytes], taken: Sequence[bytes]) -> None:
        """Once a round trip's replies are known, so is what was printed among them."""
        for reply in heard:
            if not isinstance(reply, Possible):
                continue
            if any(reply is each for each in taken):
                self.note(reply.line.removesuffix(reply))
                continue
            self.note(reply.line)
            is_spare = not any(isinstance(each, Possible) and each == reply for each in taken)
            if is_spare and reply in (b"OK", b"ERR") and len(self._whole) < _MOST_REMEMBERED:
                self._whole.add(reply.line)

    def doubt(self) -> None:
        """A round trip has failed, perhaps since a repeated reply was once taken for a print."""
        self._whole.clear()

    def take(self) -> list[Print]:
        """Those since the last call."""
        kinds, self._kinds = self._kinds, {}
        return list(kinds.values())
