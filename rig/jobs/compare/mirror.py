"""A connection that leads to both sides, so that any player or script can drive them."""

from collections.abc import Callable
from copy import copy
from dataclasses import replace

from rig.jobs.compare.pair import Pair
from rig.protocol import commands, replies
from rig.protocol.commands import Command
from rig.protocol.connection import Connection
from rig.protocol.errors import Refused
from rig.protocol.replies import Perf, Reply
from rig.protocol.screenshot import SCREENSHOT_BYTES, Screenshot
from rig.shelf.board import Board
from rig.shelf.config import Kind
from rig.verdict import RigProblem

# Lockstep stays on, and timings are never the same twice.
_NOT_SENT = ("", "?", "!", "L", "P", "Q", "S", "T")


class SideFailed(Exception):
    """Carries a side's problem past the player, whose own problems decide nothing here."""

    def __init__(self, problem: RigProblem) -> None:
        self.problem = problem


class OutOfTicks(Exception):
    pass


class Mirror(Connection):
    """OLD answers its questions, unless there is a `guide`: a third board that plays along."""

    def __init__(
        self, pair: Pair, guide: Connection | None = None, most_ticks: int | None = None
    ) -> None:
        super().__init__()
        self.game_id = pair.game.id
        self.place: Callable[[], str] = lambda: pair.where
        self._pair = pair
        self._guide = guide
        self._most_ticks = most_ticks
        self._buttons = 0

    def board(self) -> Board:
        """For a player. It has no camera and cannot be reset, and the sides count the wear."""
        board = copy(self._pair.old.board)
        board.entry = replace(
            board.entry, kind=Kind.SIMULATOR, camera=None, budget=None, flash_writes=True
        )
        board.connection, board.can_reset = self, False
        return board

    def send(self, *batch: Command, allow_error: bool = False) -> list[Reply]:
        self._pair.where = self.place()
        try:
            for command in batch if self._guide else ():
                self._pass_on(command)
            answers = [] if self._guide else [self._answer(it, allow_error) for it in batch]
        except RigProblem as problem:
            raise SideFailed(problem) from None
        if self._guide:
            return self._guide.send(*batch, allow_error=allow_error)
        for index, command in enumerate(batch):
            if isinstance(lines := answers[index], tuple):
                if not (lines and command.shape[0](lines[0])):
                    raise Refused(command.text)
                answers[index] = command.decode(lines[0])
        return answers

    def raw(self, line: str) -> list[str]:
        command = self._pair.old.command(line)
        self._pair.where = self.place()
        try:
            is_hook = self._pass_on(command)
            self._pair.flush()
        except RigProblem as problem:
            raise SideFailed(problem) from None
        if self._guide:
            return self._guide.raw(line)
        lines = self._pair.seen.reply if is_hook else (b"OK",)
        lines = self._pair.seen.state if self._asks_for_the_state(command) else lines
        return [replies.printable(each, 500) for each in lines]

    def say(self, line: str) -> list[str]:
        """An ERR from both sides is no difference."""
        return self.raw(line)

    def resynchronise(self) -> None:
        """Each side keeps itself in step."""

    def _asks_for_the_state(self, command: Command) -> bool:
        return bool(command.text) and command.text == self._pair.game.state_query

    def _pass_on(self, command: Command) -> bool:
        """Whether it was one of the game's own commands, and so has a reply."""
        if command.letter == "K":
            self._buttons = command.number
        elif command.letter == "N":
            self._run(command.number)
        elif command.letter not in _NOT_SENT:
            if self._asks_for_the_state(command) and self._pair.has_played:
                return False
            self._pair.say(commands.as_heard(command.text.encode(errors="replace")).decode())
            return True
        return False

    def _run(self, ticks: int) -> None:
        if self._most_ticks is not None:
            ticks = min(ticks, self._most_ticks - self.ticks)
        self._pair.run(self._buttons, ticks)
        self.ticks += ticks
        if self.ticks == self._most_ticks:
            raise OutOfTicks

    def _answer(self, command: Command, allow_error: bool) -> Reply:
        """A tuple is lines that have yet to be decoded."""
        pair = self._pair
        is_hook = self._pass_on(command)
        if self._asks_for_the_state(command):
            pair.flush()
            return pair.seen.state
        if is_hook and (allow_error or len(command.shape) > 1):
            pair.flush()
            return pair.seen.reply
        match command.letter:
            case "S":
                pair.flush()
                return Screenshot(pair.picture or bytes(SCREENSHOT_BYTES), self.ticks)
            case "N":
                return self.ticks
            case "?":
                return pair.old.board.firmware
            case "!":
                return None
            case "P":  # As a simulator answers it, with no times.
                return Perf(0, 0, 0, self.ticks // commands.TICKS_PER_FRAME, 0)
        return True
