"""Makes every save unlike any before it, so that a lost write cannot pass for a good one."""

import random
from collections import deque
from dataclasses import dataclass, field

from rig.rules import SaveState

# Over 16 bits, so that a purse cut short shows too; five digits, so that it still fits the screen.
_MARKS = range(66_000, 90_000)
_LARGEST_PURSE = 2**31 - 1
_REMEMBERED_SAVES = 8


@dataclass
class Saves:
    """What flash should hold. A mark is an amount that rides in the purse through one save."""

    latest: SaveState | None = None
    latest_mark: int = 0
    previous: SaveState | None = None
    earlier_purses: deque[int] = field(default_factory=lambda: deque(maxlen=_REMEMBERED_SAVES))
    # Never seeded: the same seed would write the same save on every run.
    _random: random.Random = field(default_factory=random.SystemRandom)

    def new_mark(self, purse: int) -> int:
        sign = 1 if purse + _MARKS.stop <= _LARGEST_PURSE else -1
        while True:
            mark = sign * self._random.choice(_MARKS)
            if purse + mark not in self.earlier_purses and mark != self.latest_mark:
                return mark

    def note_loaded(self, purse: int) -> None:
        """Remember what flash held before this test wrote to it."""
        if self.latest is None:
            self.earlier_purses.append(purse)

    def record(self, saved: SaveState, mark: int) -> None:
        if self.latest is not None:
            self.earlier_purses.append(self.latest.purse)
        self.previous, self.latest, self.latest_mark = self.latest, saved, mark
