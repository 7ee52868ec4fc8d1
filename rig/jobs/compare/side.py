"""One side of a comparison: any board, driven a round trip at a time."""

import re
from collections.abc import Iterable, Sequence

from rig.game import ScriptGuard
from rig.jobs.compare.moves import Move, Seen
from rig.player import PlayerSettings
from rig.protocol import commands
from rig.protocol.commands import Command
from rig.protocol.errors import Hang
from rig.shelf.board import Board
from rig.shelf.reset import reset
from rig.shelf.shelf import Shelf
from rig.verdict import BoardFault, FirmwareFailure, RigError

HANGS = "the game hangs"
# Where a game's saves cannot be foreseen, one is counted for so many ticks with a button down.
_PRESSED_TICKS_A_SAVE = 100

_is_a_hooks_own = re.compile(rb"[A-Z]{2,}(?: .*)?").fullmatch


class Side:
    def __init__(self, shelf: Shelf, board: Board) -> None:
        self.board = board
        self.game = board.game
        self.hooks = board.game.hooks()
        self.state_query = self.command(self.game.state_query) if self.game.state_query else None
        self.may_write = board.entry.flash_writes or shelf.request.allow_flash
        self.keeps_flash = not board.device.forgets_flash
        self.guard: ScriptGuard | None = None
        self._shelf = shelf
        self._fault: BoardFault | FirmwareFailure | None = None
        self._saves_when_matched: int | None = None
        self._counts_presses = False
        self._pressed_ticks = 0

    def command(self, line: str) -> Command:
        """It has the shape of its reply, if the game knows that."""
        return self.hooks.foresee_reply(commands.raw(line))

    def restart(self, *, has_a_past: bool, match_flash: bool) -> None:
        """With `has_a_past`, one of the two sides cannot start blank, so neither relies on that."""
        board = self.board
        fault, self._fault = self._fault, None
        if not self.keeps_flash:
            board.close()
            self._saves_when_matched = None
        elif fault and not self._shelf.recover(board, fault).action:
            raise RigError(f"{board.name} could not be recovered: {fault}", "run `rig doctor`")
        try:
            board.connect()
            self._start(has_a_past=has_a_past, match_flash=match_flash)
        except BoardFault as trouble:
            self._fault = trouble
            raise
        except FirmwareFailure as failure:
            self._fault = failure
            cause = f"{board.name} could not be brought to a known state: {failure.summary}"
            raise RigError(cause, "run its scenarios with pytest, which will say more") from None

    def send(self, moves: Sequence[Move]) -> None:
        """A side that can work while the other does begins here."""

    def receive(self, moves: Sequence[Move]) -> list[Seen]:
        """It stops at a failure of the firmware's."""
        seen = []
        try:
            for move in moves:
                seen.append(self._play(move))
        except (Hang, FirmwareFailure) as failure:
            self._fault = failure
            seen.append(Seen(failure=HANGS if isinstance(failure, Hang) else failure.summary))
        except BoardFault as fault:
            self._fault = fault
            raise
        else:
            self._shelf.vouch_for(self.board)
        return seen

    def close(self) -> None:
        if self.keeps_flash and self._fault:
            self._shelf.recover(self.board, self._fault)
        elif self.keeps_flash:
            self.board.try_to_restore()

    def _start(self, *, has_a_past: bool, match_flash: bool) -> None:
        board = self.board
        if self.keeps_flash and board.can_reset and not self.game.has_known_state:
            reset(board)
        board.connection.send(commands.lockstep(True), commands.buttons(0))
        player = self.game.player(board, PlayerSettings())
        self._counts_presses = board.entry.physical and not player.foresees_saves
        self._pressed_ticks = 0
        self.guard = self.game.script_guard(player)
        self.guard.start(keep_fresh_boot=not has_a_past)
        if match_flash and self._saves_when_matched != board.saves:
            self.guard.match_flash()
            self._saves_when_matched = board.saves

    def _play(self, move: Move) -> Seen:
        connection, guard = self.board.connection, self.guard
        assert guard
        if move.line:
            guard.before_line(move.line)
            reply = self._ask(self.command(move.line))
            if b"ERR" not in reply:
                guard.after_line(move.line)
            elif crash := connection.find_crash():
                raise crash
            return Seen(reply, self._state())
        guard.before_ticks(move.buttons, move.ticks)
        if move.buttons and self._counts_presses:
            self._pressed_ticks += move.ticks
            if self._pressed_ticks >= _PRESSED_TICKS_A_SAVE:
                self._pressed_ticks = 0
                self.board.before_save()
        connection.send(commands.buttons(move.buttons), commands.ticks(move.ticks))
        return Seen((), self._state(), connection.screenshot().raw)

    def _state(self) -> tuple[bytes, ...]:
        return self._ask(self.state_query) if self.state_query else ()

    def _ask(self, command: Command) -> tuple[bytes, ...]:
        if command.is_repeatable:  # This leaves out what a build has added to the reply.
            return self.board.connection.send(command._replace(decode=bytes))[0], b"OK"
        lines = self.board.connection.raw(command.text)
        return own_lines(command, (line.encode() for line in lines))


def own_lines(command: Command, lines: Iterable[bytes]) -> tuple[bytes, ...]:
    """A command's reply, without the game's debug prints."""
    tests = command.shape or (_is_a_hooks_own,)
    return tuple(line for line in lines if line == b"ERR" or any(test(line) for test in tests))
