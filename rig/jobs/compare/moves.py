"""What is sent to both sides, and what each shows for it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rig.protocol.commands import TICKS_PER_FRAME, Button

_TAP_TICKS = 3


class Move(NamedTuple):
    """Some ticks with these buttons down, or else one of the game's own commands."""

    buttons: int = 0
    ticks: int = 0
    line: str = ""

    def frames(self) -> list["Move"]:
        """In parts that draw one frame each, which are the frames that it draws whole."""
        if self.ticks <= TICKS_PER_FRAME:
            return [self]
        whole, rest = divmod(self.ticks, TICKS_PER_FRAME)
        last = [Move(self.buttons, rest)] if rest else []
        return [Move(self.buttons, TICKS_PER_FRAME)] * whole + last


class Seen(NamedTuple):
    """One side, after a move of one frame or less."""

    reply: tuple[bytes, ...] = ()
    state: tuple[bytes, ...] = ()
    picture: bytes = b""  # Empty if no frame was drawn, or if it shows what is in flash.
    failure: str = ""


def joined(moves: Iterable[Move]) -> list[Move]:
    """As few moves as draw the same frames."""
    whole: list[Move] = []
    for move in moves:
        last = whole[-1] if whole else Move()
        goes_on = last.ticks and move.ticks and last.buttons == move.buttons
        if goes_on and last.ticks % TICKS_PER_FRAME == 0:
            whole[-1] = Move(move.buttons, last.ticks + move.ticks)
        else:
            whole.append(move)
    return whole


def script_lines(moves: Iterable[Move]) -> Iterator[str]:
    rest, down = joined(moves)[::-1], 0
    while rest:
        move = rest.pop()
        names = "+".join(str(button.name) for button in Button(move.buttons))
        if move.line:
            yield f"say {move.line}"
        elif move.buttons and rest[-1:] == [Move(0, 1)]:
            rest.pop()
            down = 0
            yield f"tap {names}" + ("" if move.ticks == _TAP_TICKS else f" {move.ticks}")
        else:
            if move.buttons != down:
                yield f"hold {names}" if move.buttons else "release"
            down = move.buttons
            yield f"wait {move.ticks}"
