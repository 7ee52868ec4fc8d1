"""Commands that are well formed, but that the firmware would get wrong in that order."""

from collections.abc import Sequence

from rig.protocol.commands import Button, Command
from rig.verdict import BadInput

FORCED_ROLLS_QUEUED = 4
LEAVE_GAME_TICKS = 180
_START = int(Button.START)


class TrapGuard:
    def __init__(self) -> None:
        self._start_is_down = False
        self._start_ticks = 0
        self._forced_rolls = 0  # Since time last passed, so certainly still in the queue.

    def admit(self, batch: Sequence[Command]) -> None:
        """Raises BadInput, and notes nothing, for a batch that must not be sent."""
        if not batch:
            raise BadInput("there is no command to send")
        if any(command.letter == "N" for command in batch[:-1]):
            raise BadInput("nothing may follow `N`: a board would run it before the ticks")
        is_down, start_ticks, forced = self._start_is_down, self._start_ticks, self._forced_rolls
        for command in batch:
            letter = command.letter
            if letter == "K":
                is_down = bool(command.number & _START)
            elif letter == "N":
                start_ticks = start_ticks + command.number if is_down else 0
            forced = 0 if letter in "NVL" else forced + (letter == "F")
            if forced > FORCED_ROLLS_QUEUED:
                raise BadInput(f"the board queues {FORCED_ROLLS_QUEUED} forced rolls, and no more")
        if start_ticks >= LEAVE_GAME_TICKS:
            raise BadInput(f"START held for {LEAVE_GAME_TICKS} ticks would leave the game")
        self._start_is_down, self._start_ticks, self._forced_rolls = is_down, start_ticks, forced
