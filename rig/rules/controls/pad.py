"""The buttons, sampled once a tick."""

from rig.rules.tuning import Timings

A, B, UP, DOWN, LEFT, RIGHT, START, SELECT = BUTTONS = tuple(1 << bit for bit in range(8))


class Pad:
    def __init__(self, timings: Timings) -> None:
        self._timings = timings
        self._ticks_down: dict[int, int] = {}
        self.down = 0
        self.pressed = 0  # Down now, and up on the tick before.
        self.repeating = 0  # Just pressed, or held long enough to repeat on this tick.

    def sample(self, buttons: int) -> None:
        self.pressed = self.repeating = buttons & ~self.down
        if not buttons and not self.down:
            return
        self.down = buttons
        self._ticks_down = {b: self.ticks_down(b) + 1 for b in BUTTONS if buttons & b}
        for button, ticks in self._ticks_down.items():
            overdue = ticks - self._timings.repeat_start
            if overdue >= 0 and overdue % self._timings.repeat_every == 0:
                self.repeating |= button

    def ticks_down(self, button: int) -> int:
        return self._ticks_down.get(button, 0)


def direction(buttons: int, back: int, forward: int) -> int:
    """-1, 0 or 1. Forward wins when both are there."""
    return 1 if buttons & forward else -1 if buttons & back else 0
