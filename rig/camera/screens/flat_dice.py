"""Reads the flat dice: the five in the tray, and the held ones on the dice cam's plate."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np

from rig.camera.screens import layout
from rig.camera.screens.colours import DIE_COLOURS, FELT, GOLD, INK, RED
from rig.camera.screens.digits import ADVANCE_PX, GLYPH_HEIGHT_PX, read_numerals
from rig.camera.screens.layout import Indices

_MESSAGE_ROWS = slice(90, 110)
_PLATE_STRAIGHT_XS = slice(layout.PLATE_X + 3, layout.PLATE_X + layout.PLATE_WIDTH_PX - 3)


@dataclass(frozen=True)
class TrayReading:
    dice: tuple[int, ...]  # From the left. Empty when the tray shows a message instead.
    held: int  # Bit i is die i.


@dataclass(frozen=True)
class PlateReading:
    roll_number: int
    held: tuple[int, ...]  # Faces, from the left.


def read_tray(indices: Indices) -> TrayReading | None:
    """None while a die is falling or covered, and on any other screen."""
    if not layout.is_screen(indices) or (indices[layout.TRAY_RAIL_YS, :] != GOLD).any():
        return None
    dice, held = [], 0
    for die, x in enumerate(layout.TRAY_XS):
        face = _tray_face(indices, x, layout.TRAY_Y)
        if face is None and _has_gold_frame(indices, x):
            face = _tray_face(indices, x, layout.TRAY_HELD_Y)
            held |= 1 << die
        if face is None:
            return TrayReading((), 0) if _shows_only_text(indices) else None
        dice.append(face)
    return TrayReading(tuple(dice), held)


def read_plate(indices: Indices) -> PlateReading | None:
    """None if confetti lies on it, and on any screen but the dice cam."""
    if not layout.is_screen(indices) or not _is_plate_edge(indices, layout.PLATE_Y):
        return None
    roll_number = _roll_number(indices)
    if roll_number is None:
        return None
    if _is_plate_edge(indices, layout.PLATE_Y + layout.PLATE_HEIGHT_PX - 1):
        return PlateReading(roll_number, ())
    if not _is_plate_edge(indices, layout.PLATE_Y + layout.PLATE_HELD_HEIGHT_PX - 1):
        return None
    faces = []
    for x in layout.PLATE_DIE_XS:
        inside = _inside(indices, x, layout.PLATE_DIE_Y, layout.PLATE_DIE_PX)
        if (inside == INK).all():
            continue
        face = _faces(layout.PLATE_DIE_PX, layout.PLATE_PIP_OFFSETS, 1).get(inside.tobytes())
        if face is None:
            return None
        faces.append(face)
    return PlateReading(roll_number, tuple(faces))


def _inside(indices: Indices, x: int, y: int, die_px: int) -> Indices:
    """A die less its outermost pixels, which are rounded and shaded."""
    return indices[y + 1 : y + die_px - 1, x + 1 : x + die_px - 1]


@cache
def _faces(die_px: int, offsets: tuple[int, ...], pip_px: int) -> dict[bytes, int]:
    """Every face in every seat's colours, by its pixels."""
    faces = {}
    for face in layout.PIPS:
        pips = layout.pip_mask(face, die_px, offsets, pip_px)
        for colours in DIE_COLOURS:
            die = np.where(pips, colours.pip, colours.body).astype(np.uint8)
            faces[_inside(die, 0, 0, die_px).tobytes()] = face
    return faces


def _tray_face(indices: Indices, x: int, y: int) -> int | None:
    faces = _faces(layout.TRAY_DIE_PX, layout.TRAY_PIP_OFFSETS, layout.TRAY_PIP_PX)
    return faces.get(_inside(indices, x, y, layout.TRAY_DIE_PX).tobytes())


def _has_gold_frame(indices: Indices, x: int) -> bool:
    """This tells a held die from one that is falling past the same height."""
    sides = slice(layout.TRAY_HELD_Y + 2, layout.TRAY_HELD_Y + layout.TRAY_DIE_PX - 2)
    return bool((indices[sides, [x - 1, x + layout.TRAY_DIE_PX]] == GOLD).all())


def _shows_only_text(indices: Indices) -> bool:
    """Something is there, and none of it is wider than a character."""
    lit = indices[_MESSAGE_ROWS] != FELT
    runs = np.lib.stride_tricks.sliding_window_view(lit, ADVANCE_PX, axis=1)
    return bool(lit.any() and not runs.all(axis=2).any())


def _is_plate_edge(indices: Indices, y: int) -> bool:
    return bool((indices[y, _PLATE_STRAIGHT_XS] == GOLD).all())


def _roll_number(indices: Indices) -> int | None:
    left, top = layout.PLATE_TEXT_X + len("ROLL ") * ADVANCE_PX - 1, layout.PLATE_TEXT_Y
    strip = indices[top : top + GLYPH_HEIGHT_PX, left : left + len("1/3") * ADVANCE_PX]
    counted = re.fullmatch(r"(\d)/\d", read_numerals(strip, INK, (GOLD, RED)))
    return int(counted[1]) if counted else None
