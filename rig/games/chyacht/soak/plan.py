"""How long a soak runs, and how."""

import math
import re
from dataclasses import dataclass, replace

from rig.files.words import quoted
from rig.verdict import BadInput

MAX_CYCLES = 10_000_000
MAX_DURATION_S = 30 * 24 * 3600
MAX_SEED = 2**32 - 1
DEFAULT_HARD_EVERY = 25

_SECONDS_IN = {
    unit: seconds
    for seconds, units in (
        (1, "s sec secs second seconds"),
        (60, "m min mins minute minutes"),
        (3600, "h hr hrs hour hours"),
        (86400, "d day days"),
    )
    for unit in units.split()
}
_PART = re.compile(r"\s*([0-9]{1,12}(?:\.[0-9]{1,6})?)\s*([a-z]+)\s*")


@dataclass(frozen=True)
class SoakPlan:
    """It ends at the count or the duration, whichever comes first. Both are for each board."""

    cycles: int | None
    duration_s: float | None
    hard_every: int  # Each cycle whose number is a multiple of this has a real reset. 0 is never.
    seed: int
    first_cycle: int

    def __post_init__(self) -> None:
        if self.cycles is None and self.duration_s is None:
            raise BadInput("say how long to soak, with --cycles 200 or --duration 10m")
        if self.cycles is not None:
            _check_range("--cycles", self.cycles, 1, MAX_CYCLES)
        if self.duration_s is not None and not 1 <= self.duration_s <= MAX_DURATION_S:
            raise BadInput(f"--duration must be from 1s to 30d, not {self.duration_s:g}s")
        _check_range("--hard-every", self.hard_every, 0, MAX_CYCLES)
        _check_range("--seed", self.seed, 0, MAX_SEED)
        _check_range("--first-cycle", self.first_cycle, 1, MAX_SEED)

    def is_hard(self, cycle: int) -> bool:
        return self.hard_every > 0 and cycle % self.hard_every == 0

    def spanning(self, first_cycle: int, last_cycle: int) -> "SoakPlan":
        cycles = min(last_cycle - first_cycle + 1, MAX_CYCLES)
        return replace(self, first_cycle=first_cycle, cycles=cycles, duration_s=None)

    def fraction_done(self, cycles: int, seconds: float) -> float:
        by_count = cycles / (self.cycles or math.inf)
        return min(1.0, max(by_count, seconds / (self.duration_s or math.inf)))


def default_hard_every(cycles: int | None) -> int:
    """Even a short soak gets one real reset."""
    return min(DEFAULT_HARD_EVERY, max(cycles or DEFAULT_HARD_EVERY, 1))


def parse_duration_s(text: str) -> float:
    """From the likes of 90s, 10m, 1.5h or 1h30m."""
    lowered = text.lower()
    parts = _PART.findall(lowered) if len(text) < 100 else []
    if not parts or _PART.sub("", lowered) or any(unit not in _SECONDS_IN for _, unit in parts):
        raise BadInput(
            f"--duration takes a time with its unit, such as 90s, 10m or 1h30m, not {quoted(text)}"
        )
    return sum(float(amount) * _SECONDS_IN[unit] for amount, unit in parts)


def _check_range(option: str, value: int, least: int, most: int) -> None:
    if not least <= value <= most:
        raise BadInput(f"{option} must be from {least} to {most:,}, not {value}")
