"""Typed commands and replies on a board, and whose fault it is when they fail."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn, cast

from rig.protocol import commands, replies
from rig.protocol.commands import Command
from rig.protocol.errors import (
    BadReply,
    Crash,
    Hang,
    LeftGame,
    LinkGlitch,
    LostPort,
    ProcessEnded,
    Refused,
    Silence,
    SimulatorBug,
)
from rig.protocol.exchange import SHORT_STRIDE_TICKS, Deadlines, Exchange, Link
from rig.protocol.hooks import Hooks
from rig.protocol.prints import Prints
from rig.protocol.replies import Fault, Perf, Reply
from rig.protocol.screenshot import Screenshot
from rig.protocol.transcript import TraceRecorder, WireLog
from rig.verdict import FirmwareFailure, WrongGame

if TYPE_CHECKING:
    from rig.games.chyacht.wire import State

QUERY_ATTEMPTS = 5
_QUICK_SHARE = 0.05  # Of their deadline. Ticks that take less need not be run in strides.
_TICK_ATTEMPTS = 3
_HELD_STRIDE = commands.ticks(5)  # As upstream's driver has it.
_MOST_HELD_TICKS = 20_000
_SHARED_LETTERS = tuple("?!SPLNK")
_ANSWERS = frozenset([b"OK", b"ERR"])
# The simulator's clock wraps at about 512,000 drawn frames, and its BUG lines are then false.
_TRUSTED_SIMULATOR_FRAMES = 480_000


class Connection:
    """One object for a board's whole life; `attach` gives it the new link after a reset.

    The game is greeted before the first command on each link, and again after any trouble.
    """

    def __init__(
        self,
        link: Link | None = None,
        deadlines: Deadlines | None = None,
        hooks_for: Callable[[str], Hooks] = lambda game_id: Hooks(),
    ) -> None:
        self.deadlines = deadlines or Deadlines()
        # Called before a button or a raw hook is sent. It raises to forbid that.
        self.before_input: Callable[[], None] | None = None
        self._hooks_for = hooks_for
        self._stride_ticks = self.deadlines.stride_ticks
        self._has_hung = False
        self.ticks = 0
        self.round_trips = 0
        self.prints = Prints()
        self._hooks = self._last_hooks = Hooks()
        self._log = WireLog()
        self._trace = TraceRecorder()
        self._exchange: Exchange | None = None
        if link:
            self.attach(link)

    def attach(self, link: Link) -> None:
        """Close the old link, if any, and use this one from now on."""
        self.close()
        if self.round_trips:
            self._trace.add_directive("reset")
        self._exchange = Exchange(link, self.deadlines, self._log, self.prints)
        self._hooks = Hooks()
        self.game_id = ""  # The first word of the greeting.
        self._drawn_frames = 0

    def close(self) -> None:
        exchange, self._exchange = self._exchange, None
        if exchange:
            exchange.link.close()

    @property
    def link(self) -> Link | None:
        return self._exchange.link if self._exchange else None

    def send(self, *batch: Command, allow_error: bool = False) -> list[Reply]:
        """One round trip, and one reply a command: True for OK, and False for an allowed ERR."""
        self._admit(batch)
        self._hooks.admit(batch)
        lines = self._hooks.without_additions(batch, self._converse(batch))
        self._trace.add(batch, lines)
        answers: list[Reply] = []
        start = 0
        for command in batch:
            answer = command.decode(lines[start])
            if answer is False and not allow_error:
                raise self.find_crash(batch) or Refused(command.text)
            answers.append(answer)
            start += len(command.shape)
        return answers

    def state(self) -> "State":
        """CHYacht's state line. This was released as part of the `board` fixture."""
        return cast("State", self.send(commands.state())[0])  # type: ignore[attr-defined]

    def tick(self, count: int = 1) -> int:
        """Run ticks in lockstep, and return the frame counter."""
        return cast(int, self.send(commands.ticks(count))[0])

    def screenshot(self) -> Screenshot:
        return cast(Screenshot, self.send(commands.screenshot())[0])

    def perf(self) -> Perf:
        return cast(Perf, self.send(commands.perf())[0])

    def hello(self) -> str:
        return cast(str, self.send(commands.hello())[0])

    def fault(self) -> Fault | None:
        return cast(Fault | None, self.send(commands.fault())[0])

    def raw(self, line: str) -> list[str]:
        """Send any one line but `N 0`, and return its reply lines, ERR included.

        If the game answers HELD, this runs ticks until it has carried the line out.
        """
        command = commands.raw(line)
        self._admit((command,), is_raw=True)
        command = self._hooks.foresee_reply(command)
        self._hooks.note(command)
        if command.shape:
            lines = self._converse((command,))
            self._trace.add((command,), self._hooks.without_additions((command,), lines))
        else:
            self.round_trips += 1
            with self._judging_an_ending((command,)):
                lines = self._ask_hook(command)
            self._trace.add((command,), lines)
        return [replies.printable(reply, limit=500) for reply in lines]

    def say(self, line: str) -> list[str]:
        """Like `raw`, but ERR is a firmware failure."""
        lines = self.raw(line)
        if "ERR" in lines:
            raise self.find_crash() or Refused(line)
        return lines

    def find_crash(self, after: Sequence[Command] = ()) -> Crash | None:
        with self._judging_an_ending(after):
            return self._crash()

    def enter_bootloader(self) -> None:
        """Send `B`, whatever state the link is in. There is no reply: the port vanishes."""
        self._attached().write(b"\nB\n")

    def resynchronise(self) -> None:
        """Drain the link by asking, so that the next reply is certainly fresh."""
        with self._judging_an_ending(()):
            self._attached().resynchronise()

    def start_log(self) -> None:
        self._log.restart()
        self._trace = TraceRecorder()

    def log(self) -> str:
        return self._log.text()

    def trace(self, *, virtual: bool = False) -> str:
        """The conversation since `start_log`, for `rig replay`."""
        return self._trace.text(virtual=virtual)

    @contextmanager
    def traced_as(self, directive: str) -> Iterator[None]:
        """Put one line in the trace for a passage that depends on the board's history."""
        trace = self._trace
        trace.add_directive(directive)
        was_paused, trace.paused = trace.paused, True
        try:
            yield
        finally:
            trace.paused = was_paused

    def _attached(self) -> Exchange:
        if self._exchange is None:
            raise LostPort("the board's port is closed")
        return self._exchange

    def _in_step(self) -> Exchange:
        exchange = self._attached()
        if not exchange.in_step:
            exchange.resynchronise()
        if not self.game_id:
            self.game_id = exchange.greeting.split()[0].decode()
            self._hooks = self._hooks_for(self.game_id)
            self._hooks.inherit(self._last_hooks)
            self._last_hooks = self._hooks
            exchange.search_s = self._hooks.search_s
        return exchange

    def _admit(self, batch: Sequence[Command], *, is_raw: bool = False) -> None:
        with self._judging_an_ending(batch):
            self._in_step()
        for command in batch:
            if command.game_id not in ("", self.game_id):
                raise WrongGame([command.game_id], f"the board runs {self.game_id}")
            is_press = command.letter == "K" and command.number
            is_hook = is_raw and command.letter not in ("", *_SHARED_LETTERS)
            if self.before_input and (is_press or is_hook):
                self.before_input()

    def _ask_hook(self, command: Command) -> list[bytes]:
        exchange, hook_s = self._attached(), self._hooks.hook_s
        lines = exchange.ask_unforeseen(command, hook_s)
        last_tick = self.ticks + _MOST_HELD_TICKS
        while b"HELD" in lines and _ANSWERS.isdisjoint(lines):
            if self.ticks >= last_tick:
                cause = f"the game still holds `{command.text}` after {_MOST_HELD_TICKS:,} ticks"
                raise FirmwareFailure(cause)
            self._hooks.admit([_HELD_STRIDE])
            self.ticks += _HELD_STRIDE.number
            if (said := exchange.listen_during(_HELD_STRIDE, hook_s)) is None:
                if crash := self._crash():
                    raise crash
                self._raise_hang([_HELD_STRIDE])
            lines += said
        # A profiling build answers `T` with its figures alone, and a board `B` with nothing.
        if command.letter not in ("", "T", "B") and _ANSWERS.isdisjoint(lines):
            lost = LinkGlitch(f"the reply to `{command.text}` was lost: got {_shown(lines)}")
            raise self._crash() or lost
        return [line for line in lines if line != b"HELD"]

    @contextmanager
    def _judging_an_ending(self, batch: Sequence[Command]) -> Iterator[None]:
        """A simulator has no cable: once it has answered, its end is the firmware's doing."""
        try:
            yield
        except ProcessEnded as ended:
            if ended.status == 0 and self._hooks.may_have_left_game:
                raise LeftGame from None
            if not (ended.crashed or self._attached().greeting):
                raise
            self._note_ending(batch, "crash")
            raise Crash(None, ended.how, ended.stderr) from None
        except SimulatorBug:
            if self._drawn_frames < _TRUSTED_SIMULATOR_FRAMES:
                self._note_ending(batch, "bug")
                raise
            self.close()
            raise LostPort("the simulator's clock has wrapped", "start it again") from None
        except Crash:
            self._note_ending(batch, "crash")
            raise

    def _converse(self, batch: Sequence[Command]) -> list[bytes]:
        with self._judging_an_ending(batch):
            ticks = batch[-1].number if batch[-1].letter == "N" else 0
            self.round_trips += 1
            self.ticks += ticks
            self._drawn_frames += -(-ticks // commands.TICKS_PER_FRAME)
            lines: list[bytes] = []
            began = time.monotonic()
            for part in _in_strides(batch, ticks, self._stride_ticks):
                lines[-1:] = self._round_trip(part, batch)  # The last acknowledgement stands.
        if ticks >= SHORT_STRIDE_TICKS and not self._has_hung:
            is_quick = time.monotonic() - began < ticks * self.deadlines.tick_s * _QUICK_SHARE
            self._stride_ticks = commands.MAX_TICKS if is_quick else self.deadlines.stride_ticks
        return lines

    def _round_trip(self, part: Sequence[Command], batch: Sequence[Command]) -> list[bytes]:
        exchange = self._attached()
        try:
            return exchange.round_trip(part) or self._ask_again(part, batch)
        except Silence:
            if part[-1].letter == "N" and not any(map(replies.is_tick_ack, exchange.heard)):
                self._raise_hang(batch)
            raise

    def _ask_again(self, part: Sequence[Command], batch: Sequence[Command]) -> list[bytes]:
        """Repeat a batch of pure queries. For any other, find out what went wrong, and raise it."""
        exchange = self._attached()
        heard = exchange.heard
        answers = [_telling_lines(part, exchange.heard_without_fence())]
        if all(command.is_repeatable for command in part):
            for _ in range(QUERY_ATTEMPTS - 1):
                if lines := exchange.round_trip(part):
                    return lines
                answers.append(_telling_lines(part, exchange.heard_without_fence()))
        if crash := self._crash():
            raise crash
        unacknowledged = part[-1].letter == "N" and not any(map(replies.is_tick_ack, heard))
        if unacknowledged and not self._still_ticks():
            self._raise_hang(batch)
        sent = " ; ".join(command.text for command in part)
        bad_reply = BadReply(sent, _shown(answers[0]))
        if answers[0] and answers == [answers[0]] * QUERY_ATTEMPTS:
            raise bad_reply
        cause = f"replies to `{sent}` were lost or damaged on the way: got {_shown(heard)}"
        raise LinkGlitch(cause, bad_reply if len(answers) == 1 else None)

    def _crash(self) -> Crash | None:
        """Registers alone may be those of an old crash, so the game must be dead as well."""
        exchange = self._attached()
        for _ in range(QUERY_ATTEMPTS):
            if lines := exchange.round_trip((commands.fault(),)):
                registers = replies.decode_fault(lines[0])
                if registers is None:
                    return None
                if (probe := self._hooks.probe) is None:
                    return None if self._still_ticks() else Crash(registers)
                if exchange.round_trip((probe,)):
                    return None
                if b"ERR" in exchange.heard:
                    return Crash(registers)
        return None

    def _still_ticks(self) -> bool:
        """Tell a lost acknowledgement from a game that has stopped."""
        exchange = self._attached()
        for _ in range(_TICK_ATTEMPTS):
            exchange.round_trip((commands.ticks(1),))
            if any(map(replies.is_tick_ack, exchange.heard)):
                return True
        return False

    def _raise_hang(self, batch: Sequence[Command]) -> NoReturn:
        self._note_ending(batch, "hang")
        self._has_hung = True
        self._stride_ticks = SHORT_STRIDE_TICKS  # Next time, a slow game will show its progress.
        cause = f"the board never acknowledged `{batch[-1].text}`: the game hangs, or it is mute"
        raise Hang(cause) from None

    def _note_ending(self, batch: Sequence[Command], how: str) -> None:
        self._trace.add(batch, [])
        self._trace.add_directive(f"ends {how}")


def _in_strides(batch: Sequence[Command], ticks: int, stride: int) -> Iterator[Sequence[Command]]:
    if ticks <= stride:
        yield batch
        return
    yield (*batch[:-1], commands.ticks(stride))
    for done in range(stride, ticks, stride):
        yield (commands.ticks(min(stride, ticks - done)),)


def _telling_lines(batch: Sequence[Command], lines: list[bytes]) -> list[bytes]:
    """A link can cut every screenshot alike, so of those only a wrong header counts."""
    if all(command.letter != "S" for command in batch):
        return lines
    headers = [line for line in lines[:3] if line.startswith(b"FB ")]
    is_sound = replies.is_screenshot_header
    return [line for line in headers if not (is_sound(line) or replies.is_screenshot(line))]


def _shown(lines: Sequence[bytes]) -> str:
    return " ; ".join(replies.printable(line, 100) for line in lines[:8]) or "nothing"
