"""The dice cam's viewpoint, and polygons, lines and ellipses by the firmware's pixel rules.

Shapes here are a few pixels across, where plain bytes are several times as fast as numpy.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from rig.protocol.screenshot import SIDE_PX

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


Pixel = tuple[int, int]
Pixels = bytearray  # Palette indices, row by row.
Paint = tuple[int, int]  # The colours where x + y is even, and where it is odd.


def nearest(point: Point) -> Pixel:
    return math.floor(point[0] + 0.5), math.floor(point[1] + 0.5)


def fill_rows(pixels: Pixels, spans: Sequence[tuple[int, int, int]], paint: Paint) -> None:
    """Fill each (y, left, right), leaving out the right end and whatever is off the screen."""
    pattern = bytes(paint) * (SIDE_PX // 2 + 1)
    for y, left, right in spans:
        left, right = max(left, 0), min(right, SIDE_PX)
        if left < right and 0 <= y < SIDE_PX:
            phase = y & 1
            pixels[y * SIDE_PX + left : y * SIDE_PX + right] = pattern[left + phase : right + phase]


def fill_box(pixels: Pixels, corner: Pixel, width: int, height: int, colour: int) -> None:
    x, y = corner
    for row in range(max(y, 0), min(y + height, SIDE_PX)):
        for column in range(max(x, 0), min(x + width, SIDE_PX)):
            pixels[row * SIDE_PX + column] = colour


def fill_polygon(pixels: Pixels, corners: Sequence[Point], paint: Paint) -> None:
    """Fill the pixels whose centres lie inside a convex polygon."""
    crossings: dict[int, int] = {}
    spans = []
    for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], corners[0]], strict=True):
        if y0 == y1:
            continue
        slope = (x1 - x0) / (y1 - y0)
        top, bottom = math.ceil(min(y0, y1) - 0.5), math.ceil(max(y0, y1) - 0.5)
        for y in range(max(top, 0), min(bottom, SIDE_PX)):
            x = math.ceil(x0 + (y + 0.5 - y0) * slope - 0.5)
            other = crossings.setdefault(y, x)
            if other != x:
                spans.append((y, other, x) if other < x else (y, x, other))
    fill_rows(pixels, spans, paint)


def fill_ellipse(pixels: Pixels, centre: Pixel, radii: tuple[int, int], colour: int) -> None:
    (x, y), (wide, high) = centre, radii
    spans = []
    for row in range(-high, high + 1):
        half = int((wide + 0.5) * math.sqrt(1 - (row / (high + 0.5)) ** 2))
        spans.append((y + row, x - half, x + half + 1))
    fill_rows(pixels, spans, (colour, colour))


def draw_line(pixels: Pixels, start: Pixel, end: Pixel, colour: int) -> None:
    """Bresenham's line. Its ties fall differently when the ends are swapped."""
    (x, y), (end_x, end_y) = start, end
    run, fall = abs(end_x - x), -abs(end_y - y)
    step_x, step_y = (1 if x < end_x else -1), (1 if y < end_y else -1)
    error = run + fall
    for _ in range(max(run, -fall) + 1):
        if 0 <= x < SIDE_PX and 0 <= y < SIDE_PX:
            pixels[y * SIDE_PX + x] = colour
        twice = 2 * error
        if twice >= fall:
            error += fall
            x += step_x
        if twice <= run:
            error += run
            y += step_y
