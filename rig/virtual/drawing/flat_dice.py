"""Dice seen from straight above: large in the tray, and small on the card and the cam's plate."""

from collections.abc import Sequence
from functools import cache

from rig.camera.screens import layout
from rig.camera.screens.colours import GOLD, INK, DieColours
from rig.virtual.drawing.canvas import Canvas, Rect, fill, outline, stamp
from rig.virtual.drawing.lettering import write

_pips = cache(layout.pip_mask)


def paint_tray_die(canvas: Canvas, x: int, y: int, face: int, colours: DieColours) -> None:
    _paint_body(canvas, Rect(x, y, layout.TRAY_DIE_PX, layout.TRAY_DIE_PX), colours, radius=2)
    pips = _pips(face, layout.TRAY_DIE_PX, layout.TRAY_PIP_OFFSETS, layout.TRAY_PIP_PX)
    stamp(canvas, pips, x, y, colours.pip)


def paint_small_die(canvas: Canvas, x: int, y: int, face: int, colours: DieColours) -> None:
    _paint_body(canvas, Rect(x, y, layout.PLATE_DIE_PX, layout.PLATE_DIE_PX), colours, radius=1)
    stamp(canvas, _pips(face, layout.PLATE_DIE_PX, layout.PLATE_PIP_OFFSETS, 1), x, y, colours.pip)


def paint_plate(canvas: Canvas, roll_number: int, held: Sequence[int], colours: DieColours) -> None:
    """The dice cam's plate, with the held faces on it."""
    height = layout.PLATE_HELD_HEIGHT_PX if held else layout.PLATE_HEIGHT_PX
    plate = Rect(layout.PLATE_X, layout.PLATE_Y, layout.PLATE_WIDTH_PX, height)
    fill(canvas, plate, INK, radius=3)
    outline(canvas, plate, GOLD, radius=3)
    write(canvas, f"ROLL {roll_number}/3", layout.PLATE_TEXT_X, layout.PLATE_TEXT_Y, GOLD)
    for x, face in zip(layout.PLATE_DIE_XS, held, strict=False):
        paint_small_die(canvas, x, layout.PLATE_DIE_Y, face, colours)


def _paint_body(canvas: Canvas, die: Rect, colours: DieColours, radius: int) -> None:
    fill(canvas, die, colours.body, radius)
    fill(canvas, Rect(die.x + die.width - 1, die.y + 2, 1, die.height - 4), colours.shade)
    fill(canvas, Rect(die.x + 2, die.y + die.height - 1, die.width - 4, 1), colours.shade)
