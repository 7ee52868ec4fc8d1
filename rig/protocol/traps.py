"""Commands that are well formed, but that the firmware would get wrong in that order."""

import re
from collections.abc import Sequence

from rig.protocol.commands import Button, Command
from rig.verdict import BadInput

FORCED_ROLLS_QUEUED = 4
LEAVE_GAME_TICKS = 180
_START = int(Button.START)


class TrapGuard:
    def __init__(self, leave_game_ticks: int = LEAVE_GAME_TICKS) -> None:
        self.may_have_left_game = False  # By a raw line, or out of lockstep.
        self._leave_game_ticks = leave_game_ticks
        self._start_is_down = False
        self._start_ticks = 0
        self._runs_free = False
        self._forced_rolls = 0  # Since time last passed, so certainly still in the queue.

    def admit(self, batch: Sequence[Command]) -> None:
        """Raises BadInput, and notes nothing, for a batch that must not be sent."""
        if not batch:
            raise BadInput("there is no command to send")
        if any(command.letter == "N" for command in batch[:-1]):
            raise BadInput("nothing may follow `N`: a board would run it before the ticks")
        before = vars(self).copy()
        for command in batch:
            self.note(command)
            if trap := self._trap(command):
                vars(self).update(before)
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
        self._forced_rolls = (
            0 if letter in ("N", "V", "L") else self._forced_rolls + (letter == "F")
        )
        if self._start_is_down and (self._runs_free or self._start_ticks >= self._leave_game_ticks):
            self.may_have_left_game = True

    def _trap(self, command: Command) -> str | None:
        if command.letter == "F" and self._forced_rolls > FORCED_ROLLS_QUEUED:
            return f"the board queues {FORCED_ROLLS_QUEUED} forced rolls, and no more"
        if command.letter == "N" and self._start_ticks >= self._leave_game_ticks:
            return f"START held for {self._leave_game_ticks} ticks would leave the game"
        return None
