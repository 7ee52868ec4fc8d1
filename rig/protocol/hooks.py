"""What a connection must know of the game behind it: its own commands, and its traps."""

import re
from collections.abc import Sequence

from rig.protocol.commands import Button, Command
from rig.verdict import BadInput

LEAVE_GAME_TICKS = 180

_START = int(Button.START)


class Hooks:
    """Lives as long as a link. This class serves any game, and a game may have its own."""

    hook_s = 45.0  # How much longer than other commands a hook may take. Some search for a move.
    search_s = 0.0  # The same for ticks.
    probe: Command | None = None  # A query that a crashed game answers with ERR.

    def __init__(self, leave_game_ticks: int = LEAVE_GAME_TICKS) -> None:
        self.may_have_left_game = False  # By a raw line, or out of lockstep.
        self._leave_game_ticks = leave_game_ticks
        self._start_is_down = False
        self._start_ticks = 0
        self._runs_free = False

    def foresee_reply(self, command: Command) -> Command:
        """A raw line with the shape of its reply, if it is a hook whose reply is known."""
        return command

    def inherit(self, earlier: "Hooks") -> None:
        """Keep what was learned of the build on the link before this one."""

    def without_additions(self, batch: Sequence[Command], lines: list[bytes]) -> list[bytes]:
        """A batch's reply lines, less the fields that a later build has added to them."""
        return lines

    def admit(self, batch: Sequence[Command]) -> None:
        """Raises BadInput, and notes nothing, for a batch that the firmware would get wrong."""
        if not batch:
            raise BadInput("there is no command to send")
        if any(command.letter == "N" for command in batch[:-1]):
            raise BadInput("nothing may follow `N`: a board would run it before the ticks")
        before = vars(self).copy()
        for command in batch:
            self.note(command)
            if trap := self.trap(command):
                self.__dict__ = before
                raise BadInput(trap)

    def note(self, command: Command) -> None:
        """Follow a command that is sent whatever it does."""
        letter = command.letter
        if letter == "K":
            self._start_is_down = bool(command.number & _START)
        elif letter == "N":
            self._start_ticks = self._start_ticks + command.number if self._start_is_down else 0
        if letter in ("L", "N"):
            self._runs_free = letter == "L" and not re.search("L *1", command.text)
        if self._start_is_down and (self._runs_free or self._start_ticks >= self._leave_game_ticks):
            self.may_have_left_game = True

    def trap(self, command: Command) -> str | None:
        """Why the command that was just noted must not be sent."""
        if command.letter == "N" and self._start_ticks >= self._leave_game_ticks:
            return f"START held for {self._leave_game_ticks} ticks would leave the game"
        return None
