"""How long to shake. The seed does not touch the tumble, so only the shake can vary it."""

import random

# A shorter shake ends while the cam is still coming in, and always gives the same tumble.
_VARIED_SHAKE_TICKS = range(19, 80)


class Shakes:
    def __init__(self, seed: int, variant: int) -> None:
        self._variant = variant
        self._random = random.Random(f"{seed} {variant}")

    def next(self, asked_ticks: int | None, *, varied: bool) -> int:
        if asked_ticks is not None and not self._variant:
            return asked_ticks
        if asked_ticks is not None:  # Stay near the strength that was asked for.
            return max(asked_ticks, _VARIED_SHAKE_TICKS.start) + self._variant
        return self._random.choice(_VARIED_SHAKE_TICKS) if varied or self._variant else 1
