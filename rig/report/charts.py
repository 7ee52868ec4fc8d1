"""The geometry of a plot, for the page to draw as SVG."""

import math
from dataclasses import dataclass

from rig.report.records import Series

MOST_BUCKETS = 300
MOST_MARKED_POINTS = 40
Point = tuple[float, float]


@dataclass(frozen=True)
class Tick:
    percent: float
    label: str


@dataclass(frozen=True)
class Line:
    name: str
    points: list[Point]  # In percent of the plot, from its top left.
    lowest: float
    highest: float

    @property
    def marked(self) -> bool:
        return len(self.points) <= MOST_MARKED_POINTS


@dataclass(frozen=True)
class Chart:
    series: Series
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    lines: list[Line]


@dataclass(frozen=True)
class _Axis:
    first: int  # Both ends are counted in steps.
    last: int
    step: float

    @classmethod
    def covering(cls, values: list[float]) -> "_Axis":
        low, high = min(0.0, *values), max(0.0, *values)
        rough = (high - low or 1) / 5
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
        if all(float(value).is_integer() for value in values):
            step = max(step, 1)
        first = math.floor(low / step)
        return cls(first, max(math.ceil(high / step), first + 1), step)

    def percent(self, value: float) -> float:
        return round(100 * (value / self.step - self.first) / (self.last - self.first), 2)

    def ticks(self) -> list[Tick]:
        values = [index * self.step for index in range(self.first, self.last + 1)]
        return [Tick(self.percent(value), f"{value:,.10g}") for value in values]


def lay_out(series: Series) -> Chart | None:
    """None if there is nothing to plot."""
    drawn = {name: points for name, line in series.lines.items() if (points := _thinned(line))}
    if not drawn:
        return None
    across = _Axis.covering([x for points in drawn.values() for x, _ in points])
    up = _Axis.covering([y for points in drawn.values() for _, y in points])
    lines = [
        Line(
            name,
            [(across.percent(x), round(100 - up.percent(y), 2)) for x, y in points],
            min(y for _, y in points),
            max(y for _, y in points),
        )
        for name, points in drawn.items()
    ]
    return Chart(series, across.ticks(), up.ticks(), lines)


def _thinned(line: list[Point]) -> list[Point]:
    """Each stretch keeps its lowest and highest point, so that no spike is lost."""
    points = sorted((x, y) for x, y in line if math.isfinite(x) and math.isfinite(y))
    size = max(1, math.ceil(len(points) / MOST_BUCKETS))
    kept = set(points[:1] + points[-1:])
    for start in range(0, len(points), size):
        stretch = sorted(points[start : start + size], key=lambda point: point[1])
        kept |= {stretch[0], stretch[-1]}
    return sorted(kept)
