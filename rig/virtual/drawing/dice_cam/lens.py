"""The dice cam's pinhole lens, and the crane that lifts it over the dice once they rest."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

Vector = tuple[float, float, float]
Point = tuple[float, float]

CENTRE_X = 64
CRANE_HEIGHT = 120
CRANE_SETBACK = 85
CRANE_PITCH = math.tau * 36 / 256
CRANE_CENTRE_Y = 57
LONGEST_FOCAL_PX = 190
SETTLED_TICK = 15  # Pitch and focal length are final by now; the position drifts on.


@dataclass(frozen=True)
class Viewpoint:
    position: Vector
    pitch: float  # Radians below the horizon.
    focal_px: float
    centre_y: float

    @cached_property
    def _tilt(self) -> tuple[float, float]:
        return math.sin(self.pitch), math.cos(self.pitch)

    def depth(self, point: Vector) -> float:
        sine, cosine = self._tilt
        return (point[2] - self.position[2]) * cosine - (point[1] - self.position[1]) * sine

    def project(self, point: Vector) -> Point:
        sine, cosine = self._tilt
        x, y, z = self.position
        up, ahead = point[1] - y, point[2] - z
        scale = self.focal_px / (ahead * cosine - up * sine)
        return (
            CENTRE_X + (point[0] - x) * scale,
            self.centre_y - (up * cosine + ahead * sine) * scale,
        )


THROW_LENS = Viewpoint((0, 70, -80), pitch=0, focal_px=110, centre_y=-5)


def crane_lens(centres: Sequence[Vector], rest_tick: int, focal_slack_px: float = 4) -> Viewpoint:
    """Where the lens has got to on its way to frame dice that rest at these centres."""
    xs, zs = [centre[0] for centre in centres], [centre[2] for centre in centres]
    width, depth = max(xs) - min(xs), max(zs) - min(zs)
    focal_px = min(LONGEST_FOCAL_PX, 7000 / (width / 2 + 12), 5600 / (3 * depth / 8 + 14))
    goal = (min(xs) + width / 2, CRANE_HEIGHT, min(zs) + depth / 2 - CRANE_SETBACK)
    moved = 1 - (5 / 6) ** rest_tick
    turned = min(1, moved / (1 - (5 / 6) ** SETTLED_TICK))
    return Viewpoint(
        between(THROW_LENS.position, goal, moved),
        pitch=CRANE_PITCH * turned,
        focal_px=_mix(THROW_LENS.focal_px, focal_px - focal_slack_px, turned),
        centre_y=_mix(THROW_LENS.centre_y, CRANE_CENTRE_Y, turned),
    )


def between(start: Vector, end: Vector, share: float) -> Vector:
    return (
        _mix(start[0], end[0], share),
        _mix(start[1], end[1], share),
        _mix(start[2], end[2], share),
    )


def _mix(start: float, end: float, share: float) -> float:
    return start + (end - start) * share
