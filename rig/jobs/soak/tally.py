"""What one board has done so far, in a fixed amount of memory."""

from dataclasses import dataclass, field

MOST_POINTS = 200


@dataclass(frozen=True)
class CycleRecord:
    board: str
    cycle: int
    ms: float
    ticks: int
    hard: bool  # The chip was really reset.
    pages: bool  # The save pages were read and checked.
    game_from: int  # The cycle on which the next cycle's game began, or will begin.


@dataclass(frozen=True)
class FailureRecord:
    board: str
    cycle: int
    failure: str
    again: str


@dataclass
class SoakStatistics:
    cycles: int = 0
    seconds: float = 0.0
    ticks: int = 0
    hard_resets: int = 0
    page_checks: int = 0
    game_from: int | None = None
    failure: FailureRecord | None = None
    # Running totals of cycles, seconds and ticks, thinned as the soak grows.
    _marks: list[tuple[int, float, int]] = field(default_factory=lambda: [(0, 0.0, 0)])
    _cycles_a_mark: int = 1

    def add(self, record: CycleRecord) -> None:
        self.cycles += 1
        self.seconds += record.ms / 1000
        self.ticks += record.ticks
        self.hard_resets += record.hard
        self.page_checks += record.pages
        self.game_from = record.game_from
        if self.cycles % self._cycles_a_mark == 0:
            self._marks.append((self.cycles, self.seconds, self.ticks))
        if len(self._marks) > MOST_POINTS:
            self._marks = self._marks[::2]
            self._cycles_a_mark *= 2

    def means(self) -> list[tuple[int, float, float]]:
        """For each stretch of the soak: its last cycle, and the ms and ticks that a cycle took."""
        size = self._cycles_a_mark
        return [
            (end[0], round((end[1] - start[1]) * 1000 / size, 1), round((end[2] - start[2]) / size))
            for start, end in zip(self._marks, self._marks[1:], strict=False)
        ]
