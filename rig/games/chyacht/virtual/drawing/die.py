"""One die as a lit, outlined cube with pips."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from rig.games.chyacht.virtual.drawing import pips, raster
from rig.games.chyacht.virtual.drawing.layout import DARK_FELT, INK, DieColours
from rig.games.chyacht.virtual.drawing.pips import Pips
from rig.games.chyacht.virtual.drawing.raster import Pixels, Point, Vector, Viewpoint

Axes = tuple[Vector, Vector, Vector]

HALF_EDGE = 6
SHADOW_RADIUS_EDGES = 0.75
LIGHT = (-0.35, 0.80, -0.48)
LIT_ABOVE = 0.43
SHADED_BELOW = -0.08

_CROSS = -1  # In place of a pip's side.
_CORNERS = ((-1, -1), (1, -1), (1, 1), (-1, 1))


@dataclass(frozen=True)
class DieStyle:
    edge: float = 2 * HALF_EDGE
    pip_spacing: float = 4
    outline: int = INK
    pip_px: int | None = None  # Square pips of this side, whatever the die's size on the screen.
    misdrawn: Mapping[int, Pips] = field(default_factory=dict)  # Other pips for these faces.


STOCK_STYLE = DieStyle()


@dataclass(frozen=True)
class Die:
    centre: Vector
    axes: Axes  # Right-handed unit vectors.
    numbers: tuple[int, int, int]  # On the face that each axis points out of.
    style: DieStyle = STOCK_STYLE

    def top_face(self) -> tuple[int, list[Vector]]:
        """The number that faces up, and the corners of its face."""
        number, normal, across, along = max(self.faces(), key=lambda face: face[1][1])
        half = self.style.edge / 2
        return number, _on_face(_step(self.centre, normal, half), across, along, _CORNERS, half)

    def faces(self) -> list[tuple[int, Vector, Vector, Vector]]:
        """Each face's number, normal and two directions, which turn clockwise seen from outside."""
        faces = []
        for axis, number in enumerate(self.numbers):
            normal, across, along = (self.axes[(axis + turn) % 3] for turn in range(3))
            faces.append((number, normal, across, along))
            faces.append((7 - number, (-normal[0], -normal[1], -normal[2]), along, across))
        return faces


def edge_px(die: Die, lens: Viewpoint) -> int:
    """The die's edge in whole pixels, from a scale that the firmware keeps in sixteenths."""
    return int(int(16 * lens.focal_px / lens.depth(die.centre)) * die.style.edge / 16)


def paint_dice(pixels: Pixels, dice: list[Die], lens: Viewpoint, colours: DieColours) -> None:
    for die in dice:
        _paint_shadow(pixels, die, lens)
    for die in sorted(dice, key=lambda die: -lens.depth(die.centre)):
        _paint_die(pixels, die, lens, colours)


def _paint_shadow(pixels: Pixels, die: Die, lens: Viewpoint) -> None:
    x, _, z = die.centre
    centre, radius = lens.project((x, 0, z)), SHADOW_RADIUS_EDGES * die.style.edge
    wide = lens.project((x + radius, 0, z))[0] - centre[0]
    high = centre[1] - lens.project((x, 0, z + radius))[1]
    radii = int(wide), int(high) + 1
    raster.fill_ellipse(pixels, raster.nearest(centre), radii, DARK_FELT)


def _paint_die(pixels: Pixels, die: Die, lens: Viewpoint, colours: DieColours) -> None:
    edge, style, half = edge_px(die, lens), die.style, die.style.edge / 2
    for number, normal, across, along in die.faces():
        middle = _step(die.centre, normal, half)
        if _dot(normal, lens.position) <= _dot(normal, middle):
            continue
        corners = [lens.project(at) for at in _on_face(middle, across, along, _CORNERS, half)]
        light = _dot(normal, LIGHT)
        even = colours.shade if light < SHADED_BELOW else colours.body
        odd = colours.body if light > LIT_ABOVE else colours.shade
        raster.fill_polygon(pixels, corners, (even, odd))
        ends = [raster.nearest(corner) for corner in corners]
        for side in range(4):
            raster.draw_line(pixels, ends[side - 1], ends[side], style.outline)

        area = _area(corners)
        if area < edge * edge / 6:
            continue
        size = 1 if edge < 10 or area < edge * edge / 3 else _CROSS if edge >= 18 else 2
        size = style.pip_px or size
        colour = colours.shaded_pip if light < SHADED_BELOW else colours.pip
        grid = style.misdrawn.get(number, pips.of_face(number))
        for pip in _on_face(middle, across, along, grid, style.pip_spacing):
            _paint_pip(pixels, raster.nearest(lens.project(pip)), size, colour)


def _paint_pip(pixels: Pixels, centre: raster.Pixel, size: int, colour: int) -> None:
    x, y = centre
    if size == _CROSS:
        raster.fill_box(pixels, (x - 1, y), 3, 1, colour)
        raster.fill_box(pixels, (x, y - 1), 1, 3, colour)
    else:
        raster.fill_box(pixels, (x - (size - 1) // 2, y - (size - 1) // 2), size, size, colour)


def turned(axes: Axes, about: Vector, angle: float) -> Axes:
    """The axes after a turn about a unit vector."""
    sine, cosine = math.sin(angle), math.cos(angle)

    def turn(axis: Vector) -> Vector:
        swung = _step(_step((0, 0, 0), axis, cosine), cross(about, axis), sine)
        return _step(swung, about, _dot(about, axis) * (1 - cosine))

    return turn(axes[0]), turn(axes[1]), turn(axes[2])


def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def _on_face(
    middle: Vector, across: Vector, along: Vector, grid: Pips, unit: float
) -> list[Vector]:
    return [_step(_step(middle, across, u * unit), along, v * unit) for u, v in grid]


def _step(start: Vector, direction: Vector, length: float) -> Vector:
    return (
        start[0] + direction[0] * length,
        start[1] + direction[1] * length,
        start[2] + direction[2] * length,
    )


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _area(corners: list[Point]) -> float:
    (ax, ay), (bx, by), (cx, cy), (dx, dy) = corners
    return abs((cx - ax) * (dy - by) - (dx - bx) * (cy - ay)) / 2
