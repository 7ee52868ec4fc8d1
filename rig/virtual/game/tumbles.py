"""How each throw tumbles. As on a board, that follows from the presses and not from the dice."""

import random
from collections.abc import Iterable
from dataclasses import dataclass

SHORTEST_STEPS, MEDIAN_STEPS, LONGEST_STEPS = 52, 102, 212
_SPREAD_OF_LOG_STEPS = 0.2
_FULL_POWER_TICKS = 60


@dataclass(frozen=True)
class Tumble:
    steps: int = MEDIAN_STEPS
    seed: int = 0


def shake_power(shake_ticks: int) -> float:
    return min(shake_ticks / _FULL_POWER_TICKS, 1.0)


class Tumbler:
    def __init__(self, given_steps: Iterable[int], salt: int) -> None:
        self._given_steps = iter(given_steps)
        self._salt = salt
        self.seed = 0
        self.restart()

    def restart(self) -> None:
        self.seed = random.Random(self._salt).getrandbits(32)

    def next_tumble(self, shake_ticks: int) -> Tumble:
        """`shake_ticks` leaves out the cam's coming in, so all quick taps throw alike."""
        chance = random.Random(shake_ticks << 32 | self.seed)
        self.seed = chance.getrandbits(32)
        steps = round(MEDIAN_STEPS * chance.lognormvariate(0, _SPREAD_OF_LOG_STEPS))
        steps = min(max(steps, SHORTEST_STEPS), LONGEST_STEPS)
        return Tumble(next(self._given_steps, steps), self.seed)
