"""A side that is a simulator, sent many moves in one write.

A pipe loses nothing, so there are no fences. That matters beyond speed: a simulator's clock counts
the lines that it reads, and some games seed from that clock.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from rig.jobs.compare.moves import Move, Seen
from rig.jobs.compare.side import HANGS, Side, own_lines
from rig.protocol import replies
from rig.protocol.commands import Command
from rig.protocol.errors import Crash, Hang, ProcessEnded
from rig.protocol.exchange import Link
from rig.protocol.screenshot import SCREENSHOT_BYTES
from rig.shelf.board import Board
from rig.shelf.shelf import Shelf
from rig.verdict import FirmwareFailure, RigProblem

_HELD_STRIDE = b"N 5\n"
_MOST_HELD_STRIDES = 4000
_is_answer = frozenset([b"OK", b"ERR", b"HELD"]).__contains__


def reads_a_line_at_a_time(board: Board) -> bool:
    """Upstream's simulator does. A board runs every line that it has before any tick."""
    with suppress(RigProblem), closing(board.device.open(board.deadlines.reply_s)) as link:
        link.write(b"N 1\n?\n")
        reader = _Reader(link, board.deadlines.greeting_s)
        greeting = board.firmware.encode()
        return reader.until(lambda it: it == greeting or replies.is_tick_ack(it))[-1] != greeting
    return False


class _Reader:
    def __init__(self, link: Link, patience_s: float) -> None:
        self.link = link
        self._patience_s = patience_s
        self._data = b""
        self._at = 0

    def until(self, is_last: Callable[[bytes], object], extra_s: float = 0.0) -> list[bytes]:
        lines = []
        deadline = None
        while True:
            while (end := self._data.find(b"\n", self._at)) < 0:
                deadline = self._fill(deadline, extra_s)
            line = self._data[self._at : end].removesuffix(b"\r")
            self._at = end + 1
            lines.append(line)
            if is_last(line):
                return lines

    def picture(self) -> bytes:
        self.until(replies.is_screenshot_header)
        deadline = None
        while len(self._data) - self._at < SCREENSHOT_BYTES:
            deadline = self._fill(deadline, 0.0)
        self._at += SCREENSHOT_BYTES
        return self._data[self._at - SCREENSHOT_BYTES : self._at]

    def _fill(self, deadline: float | None, extra_s: float) -> float:
        now = time.monotonic()
        deadline = deadline or now + self._patience_s + extra_s
        if now > deadline:
            raise Hang(HANGS)
        self._data, self._at = self._data[self._at :] + self.link.read(deadline - now), 0
        return deadline


class SimulatorSide(Side):
    def __init__(self, shelf: Shelf, board: Board) -> None:
        super().__init__(shelf, board)
        self._reader: _Reader | None = None
        self._query = f"{self.game.state_query}\n".lstrip().encode()
        self._states: dict[tuple[bytes, ...], tuple[bytes, ...]] = {}

    def restart(self, *, has_a_past: bool, match_flash: bool) -> None:
        self.close()
        deadlines = self.board.deadlines
        link = self.board.device.open(deadlines.reply_s)
        self._reader = _Reader(link, deadlines.greeting_s + self.hooks.search_s)
        self._states.clear()
        with suppress(RigProblem):
            link.write(b"L1\n")
            self._reader.until(_is_answer)

    def send(self, moves: Sequence[Move]) -> None:
        assert self._reader
        with suppress(RigProblem):  # Reading will tell how it ended.
            self._reader.link.write(b"".join(map(self._request, moves)))

    def receive(self, moves: Sequence[Move]) -> list[Seen]:
        seen = []
        try:
            for move in moves:
                seen.append(self._read(move))
        except Hang:
            seen.append(Seen(failure=HANGS))
        except ProcessEnded as ended:
            seen.append(Seen(failure=Crash(None, ended.how).summary if ended.status else ended.how))
        except FirmwareFailure as failure:
            seen.append(Seen(failure=failure.summary))
        return seen

    def close(self) -> None:
        reader, self._reader = self._reader, None
        if reader:
            reader.link.close()

    def _request(self, move: Move) -> bytes:
        if not move.line:
            return b"K %x\nN %d\n%bS\n" % (move.buttons, move.ticks, self._query)
        may_be_held = not self.command(move.line).shape  # Such a line ends its batch.
        return move.line.encode() + b"\n" + (b"" if may_be_held else self._query)

    def _read(self, move: Move) -> Seen:
        reader = self._reader
        assert reader
        if not move.line:
            reader.until(replies.is_tick_ack)
            return Seen((), self._read_state(reader), reader.picture())
        command = self.command(move.line)
        lines = reader.until(_is_answer, self.hooks.hook_s)
        if not command.shape:
            if lines[-1] == b"HELD":
                lines[-1:] = self._wait_out(command, reader)
            reader.link.write(self._query)
        return Seen(own_lines(command, lines), self._read_state(reader))

    def _read_state(self, reader: _Reader) -> tuple[bytes, ...]:
        if not self.state_query:
            return ()
        lines = tuple(reader.until(_is_answer))
        if lines not in self._states:
            own = list(own_lines(self.state_query, lines))
            if own and self.state_query.shape:
                own = self.hooks.without_additions([self.state_query], own)
            self._states[lines] = tuple(own)
        return self._states[lines]

    def _wait_out(self, command: Command, reader: _Reader) -> list[bytes]:
        lines: list[bytes] = []
        for _ in range(_MOST_HELD_STRIDES):
            reader.link.write(_HELD_STRIDE)
            lines += reader.until(replies.is_tick_ack, self.hooks.hook_s)[:-1]
            if any(map(_is_answer, lines)):
                return lines
        raise FirmwareFailure(f"the game never carries out `{command.text}`, which it holds")
