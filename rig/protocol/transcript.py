"""What was said, in bounded memory: a log for people, and a trace for `rig replay`."""

import time
import zlib
from collections import deque
from collections.abc import Iterator, Sequence

from rig.protocol.commands import Command
from rig.protocol.replies import is_screenshot, printable

TRACE_VERSION = 1
LOGGED_ROUND_TRIPS = 500
TRACED_ROUND_TRIPS = 20_000


class WireLog:
    """The latest round trips, byte for byte, fences and noise included."""

    def __init__(self) -> None:
        self._entries: deque[tuple[float, bytes, list[bytes]]] = deque(maxlen=LOGGED_ROUND_TRIPS)
        self.restart()

    def restart(self) -> None:
        self._entries.clear()
        self._count = 0
        self._started = time.monotonic()

    def add(self, sent: bytes, received: list[bytes]) -> None:
        """`received` is the caller's list, which fills as the replies come."""
        self._count += 1
        self._entries.append((time.monotonic(), sent, received))

    def text(self) -> str:
        dropped = self._count - len(self._entries)
        lines = [f"({dropped} earlier round trips are left out)"] if dropped else []
        for when, sent, received in self._entries:
            request = " ; ".join(map(printable, sent.splitlines()))
            lines.append(f"{when - self._started:8.3f} > {request}")
            lines += [f"{'':8} < {printable(line)}" for line in received]
        return "".join(line + "\n" for line in lines)


class TraceRecorder:
    """The first round trips of a test, with only the replies that were taken as true."""

    def __init__(self) -> None:
        self.paused = False
        self._entries: list[str | tuple[Sequence[Command], list[bytes]]] = []

    def add(self, batch: Sequence[Command], lines: list[bytes]) -> None:
        if not self.paused and len(self._entries) < TRACED_ROUND_TRIPS:
            self._entries.append((batch, [_digest(line) for line in lines]))

    def add_directive(self, directive: str) -> None:
        if self.paused or self._entries[-1:] == [directive]:
            return
        if _is_known_state(directive) and not any(map(_is_known_state, self._entries)):
            self._entries.clear()  # What came before depended on the test before.
        if len(self._entries) < TRACED_ROUND_TRIPS:
            self._entries.append(directive)

    def text(self, *, virtual: bool) -> str:
        lines = [f"version {TRACE_VERSION}", f"pictures {'virtual' if virtual else 'firmware'}"]
        for entry in self._entries:
            lines += [entry] if isinstance(entry, str) else _conversation(*entry)
        if len(self._entries) >= TRACED_ROUND_TRIPS:
            lines.append(f"# The test went on, but a trace stops at {TRACED_ROUND_TRIPS} entries.")
        return "".join(line + "\n" for line in lines)


def picture_digest(raw: bytes) -> str:
    return f"{zlib.crc32(raw):08x}"


def _is_known_state(entry: object) -> bool:
    return isinstance(entry, str) and entry.startswith("known")


def _digest(line: bytes) -> bytes:
    if not is_screenshot(line):
        return line
    header, _, raw = line.partition(b"\n")
    return header + b" " + picture_digest(raw).encode()


def _conversation(batch: Sequence[Command], lines: list[bytes]) -> Iterator[str]:
    start = 0
    for command in batch:
        end = start + len(command.shape) if command.shape else len(lines)
        yield f"> {command.text}"
        yield from (f"< {printable(line)}" for line in lines[start:end])
        start = end
