"""The room, and the tray that the dice are thrown into."""

from rig.games.chyacht.virtual.drawing import raster
from rig.games.chyacht.virtual.drawing.layout import (
    DARK_FELT,
    FELT,
    GOLD,
    INK,
    LIGHT_FELT,
    NAVY,
    RED,
    WINE,
    WOOD,
)
from rig.games.chyacht.virtual.drawing.raster import (
    Paint,
    Pixels,
    Point,
    Vector,
    Viewpoint,
    between,
)
from rig.protocol.screenshot import SIDE_PX

HALF_WIDTH = 76
NEAR_Z, FAR_Z = -24, 132
WALL_HEIGHT = 40
CAP_HEIGHT = 6
RAIL_HEIGHT = 22
RAIL_WIDTH = 10
PANELS = 6
LINE_X, LINE_NEAR_Z, LINE_FAR_Z = 67, 6, 122
NEAREST_DEPTH = 8

_ROOM = bytes(
    INK if x % 8 == 3 or (y < 9 and (x + y) % 2 == 0) else NAVY
    for y in range(SIDE_PX)
    for x in range(SIDE_PX)
)


def paint_tray(pixels: Pixels, lens: Viewpoint) -> None:
    pixels[:] = _ROOM
    _paint_felt(pixels, lens)
    _paint_back_wall(pixels, lens)
    for side in (-1, 1):
        _paint_rail(pixels, lens, side)


def _paint_felt(pixels: Pixels, lens: Viewpoint) -> None:
    far_row = raster.nearest(lens.project((0, 0, FAR_Z)))[1]
    rail_row = raster.nearest(lens.project((0, RAIL_HEIGHT, FAR_Z)))[1]
    raster.fill_rows(pixels, [(y, 0, SIDE_PX) for y in range(far_row, SIDE_PX)], _solid(FELT))
    shaded = [(y, 0, SIDE_PX) for y in range(far_row + 1, far_row + 4)]
    raster.fill_rows(pixels, shaded, (DARK_FELT, FELT))
    for side in (-1, 1):
        end = raster.nearest(lens.project((side * HALF_WIDTH, RAIL_HEIGHT, FAR_Z)))[0]
        left, right = (0, end) if side < 0 else (end, SIDE_PX)
        floor = [(y, left, right) for y in range(rail_row, SIDE_PX)]
        raster.fill_rows(pixels, floor, _solid(INK))
    frame: list[Vector] = [
        (-LINE_X, 0, LINE_NEAR_Z),
        (-LINE_X, 0, LINE_FAR_Z),
        (LINE_X, 0, LINE_FAR_Z),
        (LINE_X, 0, LINE_NEAR_Z),
    ]
    corners: list[Vector] = [
        (-HALF_WIDTH, 0, FAR_Z - 8),
        (HALF_WIDTH, 0, FAR_Z - 8),
        (HALF_WIDTH, 0, NEAR_Z),
        (-HALF_WIDTH, 0, NEAR_Z),
    ]
    _fill(pixels, lens, corners, _solid(FELT))
    for side in range(4):
        _line(pixels, lens, frame[side - 1], frame[side], LIGHT_FELT)


def _paint_back_wall(pixels: Pixels, lens: Viewpoint) -> None:
    """The wall is an upright rectangle on the screen, whatever the pitch, as in the firmware."""

    def foot(x: float) -> raster.Pixel:
        return raster.nearest(lens.project((x, 0, FAR_Z)))

    def row(height: float) -> int:
        return raster.nearest(lens.project((0, height, FAR_Z)))[1]

    (left, bottom), (right, _) = foot(-HALF_WIDTH), foot(HALF_WIDTH)
    top, cap = row(WALL_HEIGHT - CAP_HEIGHT), row(WALL_HEIGHT)
    overhang = (right - left) // 30
    for first, last, reach, paint in (
        (cap, cap + 1, overhang, _solid(GOLD)),
        (cap + 1, top, overhang, _solid(WOOD)),
        (top, bottom, 0, _solid(WINE)),
        (top, top + (bottom - top) // 3, 0, (RED, WINE)),
        (bottom, bottom + 1, 0, _solid(INK)),
    ):
        raster.fill_rows(
            pixels, [(y, left - reach, right + reach) for y in range(first, last)], paint
        )
    for seam in range(PANELS + 1):
        x = foot(HALF_WIDTH * (2 * seam / PANELS - 1))[0]
        raster.fill_box(pixels, (x, top), 1, bottom - top, INK)
        for y in (top + 2, bottom - 3):
            raster.fill_box(pixels, (x, y), 2, 2, GOLD)


def _paint_rail(pixels: Pixels, lens: Viewpoint, side: int) -> None:
    inner, outer = side * HALF_WIDTH, side * (HALF_WIDTH + RAIL_WIDTH)
    near: Vector = (inner, RAIL_HEIGHT, NEAR_Z)
    far: Vector = (inner, RAIL_HEIGHT, FAR_Z)
    face: list[Vector] = [near, far, (inner, 0, FAR_Z), (inner, 0, NEAR_Z)]
    top: list[Vector] = [near, far, (outer, RAIL_HEIGHT, FAR_Z), (outer, RAIL_HEIGHT, NEAR_Z)]
    _fill(pixels, lens, face, (WOOD, INK))
    _fill(pixels, lens, top, _solid(WOOD))
    _line(pixels, lens, face[2], face[3], INK)
    _line(pixels, lens, far, near, GOLD)


def _solid(colour: int) -> Paint:
    return colour, colour


def _fill(pixels: Pixels, lens: Viewpoint, corners: list[Vector], paint: Paint) -> None:
    raster.fill_polygon(pixels, [_project(lens, corner) for corner in corners], paint)


def _line(pixels: Pixels, lens: Viewpoint, start: Vector, end: Vector, colour: int) -> None:
    ends = raster.nearest(_project(lens, start)), raster.nearest(_project(lens, end))
    raster.draw_line(pixels, *ends, colour)


def _project(lens: Viewpoint, point: Vector) -> Point:
    """Project a point, first sliding it up the tray if it is too near the lens."""
    depth = lens.depth(point)
    if depth < NEAREST_DEPTH:
        far = (point[0], point[1], FAR_Z)
        point = between(point, far, (NEAREST_DEPTH - depth) / (lens.depth(far) - depth))
    return lens.project(point)
